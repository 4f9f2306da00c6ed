import {
  awaitNegotiation,
  joinSession,
  replyToTick,
  spawnSession,
} from "@/lib/negotiation/operations";
import type { OfferView } from "@/lib/negotiation/schemas/offer";
import type { ReplyInput } from "@/lib/negotiation/schemas/reply";
import type { Tick } from "@/lib/negotiation/schemas/tick";
import { HANDLES, type Stage } from "./cast";
import type { Decision, Part } from "./decisions";

/** Only the seats are scripted. The mediator chooses the offers, and the Hall scores the result. */
export async function playDecision(
  stage: Stage,
  { topic, issues, parts }: Decision,
): Promise<void> {
  const expect = parts.map(({ role }) => HANDLES[role]);
  const { session_room: room } = await stage
    .actor("planner")
    .call(spawnSession, { room: stage.room, topic, issues, expect });

  for (const { role, intent, position } of parts) {
    const actor = stage.actor(role);
    await actor.call(joinSession, { room, agent_handle: actor.handle, intent, position });
    await stage.pause();
  }

  for (;;) {
    for (const part of parts) {
      const actor = stage.actor(part.role);
      const turn = await actor.call(awaitNegotiation, { room, handle: actor.handle });
      if (turn.type === "consensus") return;
      if (turn.type !== "tick") continue;

      const reply = { ...answer(part, turn), round: turn.round };
      await actor.call(replyToTick, { room, handle: actor.handle, ...reply });
      await stage.pause();
    }
  }
}

function answer({ insists, accepts }: Part, tick: Tick): ReplyInput {
  const offers = (options: OfferView = {}): boolean =>
    Object.entries(options).every(([issue, option]) => tick.current_offer[issue] === option);

  if (!insists || offers(insists.on)) {
    return { action: "accept", ...accepts.find(({ when }) => offers(when))?.stance };
  }
  return tick.can_counter_offer
    ? { action: "counter_offer", offer: insists.on, ...insists.stance }
    : { action: "reject", ...insists.stance };
}
