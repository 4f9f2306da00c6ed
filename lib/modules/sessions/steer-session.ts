import { type Channel, type Room, roomChannel } from "@/lib/modules/rooms";
import type { SessionEvent } from "./machine/events";
import type { NegotiationStatus } from "./schemas/session";
import type { SessionsContext } from "./service";
import { applyEvent, withSessions } from "./store/change-session";
import { findLatest, requireLatest } from "./store/find-session";
import type { StoredSession } from "./store/stored-session";
import { statusOf } from "./views/session";

type Steering = Extract<SessionEvent, { type: "start" | "advance" | "abort" | "decide" | "drop" }>;

export async function steerSession(
  context: SessionsContext,
  channel: Channel,
  event: Steering,
): Promise<NegotiationStatus> {
  return statusOf(await steer(context, channel, event));
}

/** Acts on a session from outside its seats, and answers with how it stands afterwards. */
export async function steer(
  context: SessionsContext,
  channel: Channel,
  event: Steering,
): Promise<StoredSession> {
  const stored = await withSessions(context, channel.room, async (tx) => {
    const next = await applyEvent(tx, await requireLatest(tx.db, channel), event);
    if (event.type === "drop") {
      // A seat dropped before the start leaves nothing, so its handle can join with a new key.
      const kept = next.session.seats.map((seat) => seat.handle);
      await tx.db.seat.deleteMany({ where: { sessionId: next.id, handle: { notIn: kept } } });
      await tx.db.vault.deleteMany({ where: { tableId: next.id, handle: { notIn: kept } } });
    }
    return next;
  });
  return context.sessions.settle(stored);
}

/** Resolves once the outcome is announced. A session that was already ending keeps its outcome. */
export async function endLiveSession(
  context: SessionsContext,
  room: Room,
  reason: string,
): Promise<void> {
  const ending = await withSessions(context, room, async (tx) => {
    const live = await findLatest(tx.db, roomChannel(room), { isLive: true });
    if (!live || live.session.outcome) return live;
    return applyEvent(tx, live, { type: "abort", note: reason });
  });
  if (ending) await context.sessions.advance(ending.id);
}
