import { type Claim, Prisma } from "@/lib/db/generated/client";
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
  const claims = await hall.db.remember(["claims"], `claims ${room.id}`, () =>
    hall.db.prisma.claim.findMany({ where: { roomId: room.id, line: { not: null } } }),
  );
  return claims.filter(isLive);
}

/** The live claims of every room, the latest taken first. */
export async function findClaimedTasks(hall: Hall): Promise<ClaimedTask[]> {
  const rows = await hall.db.remember(["claims", "rooms"], "claimed tasks", () =>
    hall.db.query<
      Pick<Claim, "handle" | "slug" | "text" | "expiresAt"> & { room: string; line: number }
    >(Prisma.sql`
      SELECT rooms.name AS room, handle, slug, line, text, expires_at AS "expiresAt"
      FROM claims JOIN rooms ON rooms.id = claims.room_id
      WHERE line IS NOT NULL
      ORDER BY claims.id DESC`),
  );
  return rows.filter(isLive).map(({ room, handle, text, slug, line }) => ({
    room,
    handle,
    text,
    id: taskId({ slug, line }),
  }));
}

function isLive({ expiresAt }: Pick<Claim, "expiresAt">): boolean {
  return expiresAt.getTime() > Date.now();
}

/** Gives each of a holder's live claims its full time again. A lapsed one stays lapsed. */
export async function renewClaims(hall: Hall, handle: string): Promise<void> {
  const now = new Date();
  await hall.db.query(Prisma.sql`
    UPDATE claims SET expires_at = ${now}::timestamptz + ttl_ms * interval '1 millisecond'
    WHERE handle = ${handle} AND line IS NOT NULL AND expires_at > ${now}`);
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
