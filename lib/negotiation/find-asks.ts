import { sessionChannel } from "@/lib/rooms/channel";
import { folderOf } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";

export interface Ask {
  readonly room: string;
  /** The session's display name. */
  readonly session: string;
  readonly topic: string | null;
  readonly kind: "join" | "reply";
  readonly round?: number;
}

/** What live sessions want from an agent, oldest first. Cheap enough to ask on every call. */
export async function findAsks(
  hall: Hall,
  { handle, room }: { handle: string; room?: string },
): Promise<Ask[]> {
  const rows = await hall.db.prisma.session.findMany({
    where: {
      isLive: true,
      room: room === undefined ? undefined : { name: room },
      OR: [{ awaitsJoin: { has: handle } }, { awaitsReply: { has: handle } }],
    },
    select: { id: true, shortId: true, topic: true, round: true, awaitsJoin: true, room: true },
    orderBy: { createdAt: "asc" },
  });
  return rows.map((row) => ({
    room: row.room.name,
    session: sessionChannel({ ...row.room, dir: folderOf(hall, row.room.name) }, row).name,
    topic: row.topic,
    ...(row.awaitsJoin.includes(handle) ? { kind: "join" } : { kind: "reply", round: row.round }),
  }));
}
