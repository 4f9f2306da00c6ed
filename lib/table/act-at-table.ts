import { HallError } from "@/lib/errors/hall-error";
import type { SessionEvent } from "@/lib/negotiation/machine/events";
import { applyEvent, withSessions } from "@/lib/negotiation/store/change-session";
import { requireLatest } from "@/lib/negotiation/store/find-session";
import type { StoredSession } from "@/lib/negotiation/store/stored-session";
import type { Caller } from "@/lib/operations/caller";
import type { ParsedInputOf } from "@/lib/operations/define";
import { requireChannel } from "@/lib/rooms/channel";
import type { Hall } from "@/lib/runtime/hall";
import type { offerOnNeed } from "./operations";
import { type Actor, identify, requireOwnPerson } from "./store/identify";

/** Applies what one seat does, and answers with how the session stands afterwards. */
export async function actAsSeat(
  hall: Hall,
  input: { room: string; handle?: string | null },
  caller: Caller,
  eventOf: (actor: Actor) => SessionEvent,
): Promise<StoredSession> {
  const channel = await requireChannel(hall, input.room);
  const stored = await withSessions(hall, channel.room, async (tx) => {
    const before = await requireLatest(tx.db, channel);
    const actor = await identify(tx.db, before, input.handle, caller);
    const event = eventOf(actor);
    if (event.type === "commit") await requireOwnPerson(tx.db, before, actor.handle, caller);
    return applyEvent(tx, before, event);
  });
  return hall.negotiation.settle(stored);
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
