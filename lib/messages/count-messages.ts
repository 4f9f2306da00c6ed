import type { Database } from "@/lib/db/database";
import { Prisma } from "@/lib/db/generated/client";
import { isUnexpired } from "./expiry";

/** How many of the matching messages up to `seq` never expire. */
interface Tally {
  lasting: number;
  seq: number;
}

export async function countMessages(db: Database, where: Prisma.Sql): Promise<number> {
  const [row] = await db.query<{ total: number }>(
    Prisma.sql`SELECT count(*)::int AS total FROM messages WHERE ${where} AND ${isUnexpired()}`,
  );
  return row?.total ?? 0;
}

/**
 * The same for a condition that a message meets for good or never. Such a message stays as long as
 * its room, so only those since the last count are counted, and a long history costs nothing.
 */
export async function countOn(db: Database, where: Prisma.Sql): Promise<number> {
  const key = JSON.stringify([where.text, where.values]);
  const tally = await db.remember([], key, async (): Promise<Tally> => ({ lasting: 0, seq: 0 }));
  const before = { ...tally };

  const [now = { ...before, expiring: 0 }] = await db.query<
    Tally & { expiring: number }
  >(Prisma.sql`
    SELECT count(*)::int + ${before.lasting}::int AS lasting,
           coalesce(max(seq), ${before.seq})::float8 AS seq,
           (SELECT count(*)::int FROM messages WHERE ${where} AND expires_at > ${new Date()}) AS expiring
    FROM messages WHERE ${where} AND seq > ${before.seq} AND expires_at IS NULL`);
  Object.assign(tally, { lasting: now.lasting, seq: now.seq });
  return now.lasting + now.expiring;
}
