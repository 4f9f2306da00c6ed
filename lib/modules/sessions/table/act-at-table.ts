import { requireChannel } from "@/lib/modules/rooms";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { Caller } from "@/lib/platform/operations/caller";
import type { ParsedInputOf } from "@/lib/platform/operations/define";
import type { SessionEvent } from "../machine/events";
import type { SessionsContext } from "../service";
import { applyEvent, withSessions } from "../store/change-session";
import { requireLatest } from "../store/find-session";
import type { StoredSession } from "../store/stored-session";
import type { offerOnNeed } from "./operations";
import { type Actor, identify, requireOwnPerson } from "./store/identify";

/** Applies what one seat does, and answers with how the session stands afterwards. */
export async function actAsSeat(
  context: SessionsContext,
  input: { room: string; handle?: string | null },
  caller: Caller,
  eventOf: (actor: Actor) => SessionEvent,
): Promise<StoredSession> {
  const channel = await requireChannel(context, input.room);
  const stored = await withSessions(context, channel.room, async (tx) => {
    const before = await requireLatest(tx.db, channel);
    const actor = await identify(tx.db, before, input.handle, caller);
    const event = eventOf(actor);
    if (event.type === "commit") await requireOwnPerson(tx.db, before, actor.handle, caller);
    return applyEvent(tx, before, event);
  });
  return context.sessions.settle(stored);
}

export function offerEvent(
  { need, minutes, effort, withdraw }: ParsedInputOf<typeof offerOnNeed>,
  { handle, agentDoor }: Actor,
): SessionEvent {
  const by = { type: "offers", handle, agentDoor } as const;
  if (withdraw) return { ...by, withdraw: [need], declines: true };
  if (minutes != null) return { ...by, offer: [{ need, minutes, effort: effort ?? "medium" }] };
  throw new HallError(
    "invalid",
    "minutes: is required. Say how long it would take you, or withdraw.",
    {
      fields: ["minutes"],
    },
  );
}
