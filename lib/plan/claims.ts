import type { Claim } from "@/lib/db/generated/client";
import type { Room } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import { announcePlan } from "./announce-plan";
import { taskId } from "./plan";

export interface ClaimedTask {
  readonly room: string;
  readonly handle: string;
  readonly id: string;
  readonly text: string;
}

export async function findLiveClaims(hall: Hall, room: Room): Promise<Claim[]> {
  return hall.db.prisma.claim.findMany({
    where: { roomId: room.id, line: { not: null }, expiresAt: { gt: new Date() } },
  });
}

/** The live claims of every room, the latest taken first. */
export async function findClaimedTasks(hall: Hall): Promise<ClaimedTask[]> {
  const rows = await hall.db.prisma.$queryRaw<
    { room: string; handle: string; slug: string; line: number; text: string }[]
  >`
    SELECT rooms.name AS room, handle, slug, line, text
    FROM claims JOIN rooms ON rooms.id = claims.room_id
    WHERE line IS NOT NULL AND expires_at > ${new Date().toISOString()}::timestamptz
    ORDER BY claims.id DESC`;
  return rows.map(({ slug, line, ...claim }) => ({ ...claim, id: taskId({ slug, line }) }));
}

/** Gives each of a holder's live claims its full time again. A lapsed one stays lapsed. */
export async function renewClaims(hall: Hall, handle: string): Promise<void> {
  const now = new Date().toISOString();
  await hall.db.prisma.$executeRaw`
    UPDATE claims SET expires_at = ${now}::timestamptz + ttl_ms * interval '1 millisecond'
    WHERE handle = ${handle} AND line IS NOT NULL AND expires_at > ${now}::timestamptz`;
}

/** Reads already ignore a lapsed claim; this tells the room's stream of it. */
export async function sweepClaims(hall: Hall): Promise<void> {
  const lapsed = { expiresAt: { lte: new Date() } };
  if ((await hall.db.prisma.claim.count({ where: lapsed })) === 0) return;
  await hall.bus.transact(async (tx) => {
    const rooms = await tx.db.room.findMany({ where: { claims: { some: lapsed } } });
    await tx.db.claim.deleteMany({ where: lapsed });
    for (const room of rooms) announcePlan(tx, room);
  });
}
