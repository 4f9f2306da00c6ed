import type { Channel } from "@/lib/rooms/channel";
import type { Hall } from "@/lib/runtime/hall";
import type { SessionEvent } from "./machine/events";
import type { NegotiationStatus } from "./schemas/session";
import { applyEvent, withSessions } from "./store/change-session";
import { requireLatest } from "./store/find-session";
import type { StoredSession } from "./store/stored-session";
import { statusOf } from "./views/session";

type Steering = Extract<SessionEvent, { type: "start" | "advance" | "abort" | "decide" | "drop" }>;

export async function steerSession(
  hall: Hall,
  channel: Channel,
  event: Steering,
): Promise<NegotiationStatus> {
  return statusOf(await steer(hall, channel, event));
}

/** Acts on a session from outside its seats, and answers with how it stands afterwards. */
export async function steer(hall: Hall, channel: Channel, event: Steering): Promise<StoredSession> {
  const stored = await withSessions(hall, channel.room, async (tx) => {
    const next = await applyEvent(tx, await requireLatest(tx.db, channel), event);
    if (event.type === "drop") {
      // A seat dropped before the start leaves nothing, so its handle can join with a new key.
      const kept = next.session.seats.map((seat) => seat.handle);
      await tx.db.seat.deleteMany({ where: { sessionId: next.id, handle: { notIn: kept } } });
      await tx.db.vault.deleteMany({ where: { tableId: next.id, handle: { notIn: kept } } });
    }
    return next;
  });
  return hall.negotiation.settle(stored);
}
