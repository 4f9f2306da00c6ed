import { type Grant, namesInReach } from "@/lib/auth/grant";
import type { ParsedInputOf } from "@/lib/operations/define";
import { requireRoom } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import type { listSessions } from "./operations";
import type { SessionSummary } from "./schemas/session";
import { findSessions } from "./store/find-session";
import { summaryOf } from "./views/session";

export async function listHistory(
  hall: Hall,
  { parent_room: roomName, state, limit, offset }: ParsedInputOf<typeof listSessions>,
  { grant }: { grant?: Grant } = {},
): Promise<SessionSummary[]> {
  const room = roomName === undefined ? undefined : await requireRoom(hall, roomName);
  const where = {
    roomId: room?.id,
    room: { name: namesInReach(grant) },
    ...(state === "live" ? { isLive: true } : { state }),
  };
  return (await findSessions(hall, where, { take: limit, skip: offset })).map(summaryOf);
}

/** Those of every room, newest first. */
export async function listLiveSessions(hall: Hall): Promise<SessionSummary[]> {
  return (await findSessions(hall, { isLive: true })).map(summaryOf);
}
