import type { Database } from "@/lib/db/database";
import { Prisma } from "@/lib/db/generated/client";
import { BY_HAND } from "@/lib/memory/author";
import type { Room } from "@/lib/rooms/find-room";

/** What ranking needs to know of a room as a whole. */
export interface Corpus {
  readonly size: number;
  readonly averageLength: number;
  /** Memories whose vectors are yet to come. */
  readonly waiting: number;
  /** Those among them that were written through the Hall a moment ago. */
  readonly justWritten: number;
}

const JUST_NOW_MS = 30_000;

/** `justWritten` may be too high, but only until the next vectors are stored. */
export function readCorpus(db: Database, room: Room): Promise<Corpus> {
  return db.remember(["memories"], `corpus ${room.id}`, () => measureCorpus(db, room));
}

async function measureCorpus(db: Database, room: Room): Promise<Corpus> {
  const since = new Date(Date.now() - JUST_NOW_MS).toISOString();
  const rows = await db.query<Corpus>(Prisma.sql`
    SELECT count(*)::int AS size,
           greatest(avg(term_count), 1)::float8 AS "averageLength",
           count(*) FILTER (WHERE NOT is_embedded)::int AS waiting,
           count(*) FILTER (
             WHERE NOT is_embedded AND updated_by <> ${BY_HAND} AND updated_at > ${since}::timestamptz
           )::int AS "justWritten"
    FROM memories WHERE room_id = ${room.id}::uuid`);
  return rows[0] as Corpus;
}
