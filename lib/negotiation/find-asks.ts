import { type Grant, reachesRoom } from "@/lib/auth/grant";
import type { Ask } from "@/lib/briefing/operations";
import type { Room as RoomRow, Session as SessionRow } from "@/lib/db/generated/client";
import { sessionChannel } from "@/lib/rooms/channel";
import { folderOf } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import { changeView } from "@/lib/table/views/change";
import { findSessions } from "./store/find-session";

type LiveSession = Pick<
  SessionRow,
  "id" | "shortId" | "topic" | "round" | "stage" | "awaitsJoin" | "awaitsReply"
> & { room: RoomRow; change?: string };

/** What live sessions want from an agent, oldest first. Cheap enough to ask on every call. */
export async function findAsks(
  hall: Hall,
  { handle, room, grant }: { handle: string; room?: string; grant?: Grant },
): Promise<Ask[]> {
  const live = await hall.db.remember(["sessions", "rooms"], "live sessions", () => readLive(hall));
  const rows = live
    .filter((row) => row.awaitsJoin.includes(handle) || row.awaitsReply.includes(handle))
    // The room is read in a query of its own, by which time it may have been deleted.
    .filter((row) => row.room !== null)
    .filter((row) =>
      room === undefined ? reachesRoom(grant, row.room.name) : row.room.name === room,
    );
  return rows.map((row) => ({
    room: row.room.name,
    session: sessionChannel({ ...row.room, dir: folderOf(hall, row.room.name) }, row).name,
    topic: row.topic,
    change: row.change,
    ...(row.awaitsJoin.includes(handle) ? { kind: "join" } : askIn(row)),
  }));
}

async function readLive(hall: Hall): Promise<LiveSession[]> {
  const rows = await hall.db.prisma.session.findMany({
    where: { isLive: true },
    omit: { data: true, backdrop: true },
    include: { room: true },
    orderBy: { createdAt: "asc" },
  });
  const linkedIds = rows.filter(({ tableId }) => tableId !== null).map(({ id }) => id);
  const linked = linkedIds.length > 0 ? await findSessions(hall, { id: { in: linkedIds } }) : [];
  const changes = new Map(linked.map(({ id, session }) => [id, changeView(session)?.summary]));
  return rows.map((row) => ({ ...row, change: changes.get(row.id) }));
}

function askIn({ stage, round }: { stage: string; round: number }): Pick<Ask, "kind" | "round"> {
  if (stage === "rounds") return { kind: "reply", round };
  return { kind: stage === "talk" || stage === "commit" ? stage : "offer" };
}
