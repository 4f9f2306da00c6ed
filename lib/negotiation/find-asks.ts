import { type Grant, reachesRoom } from "@/lib/auth/grant";
import type { Ask } from "@/lib/briefing/operations";
import { sessionChannel } from "@/lib/rooms/channel";
import { folderOf } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";

/** What live sessions want from an agent, oldest first. Cheap enough to ask on every call. */
export async function findAsks(
  hall: Hall,
  { handle, room, grant }: { handle: string; room?: string; grant?: Grant },
): Promise<Ask[]> {
  const live = await hall.db.remember(["sessions", "rooms"], "live sessions", () =>
    hall.db.prisma.session.findMany({
      where: { isLive: true },
      select: {
        id: true,
        shortId: true,
        topic: true,
        round: true,
        stage: true,
        awaitsJoin: true,
        awaitsReply: true,
        room: true,
      },
      orderBy: { createdAt: "asc" },
    }),
  );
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
    ...(row.awaitsJoin.includes(handle) ? { kind: "join" } : askIn(row)),
  }));
}

function askIn({ stage, round }: { stage: string; round: number }): Pick<Ask, "kind" | "round"> {
  if (stage === "rounds") return { kind: "reply", round };
  return { kind: stage === "talk" || stage === "commit" ? stage : "offer" };
}
