import { roomChannel } from "@/lib/rooms/channel";
import type { Room } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import { applyEvent, withSessions } from "./store/change-session";
import { findLatest } from "./store/find-session";

/** Resolves once the outcome is announced. A session that was already ending keeps its outcome. */
export async function endLiveSession(hall: Hall, room: Room, reason: string): Promise<void> {
  const ending = await withSessions(hall, room, async (tx) => {
    const live = await findLatest(tx.db, roomChannel(room), { isLive: true });
    if (!live || live.session.outcome) return live;
    return applyEvent(tx, live, { type: "abort", note: reason });
  });
  if (ending) await hall.negotiation.advance(ending.id);
}
