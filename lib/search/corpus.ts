import type { Queries } from "@/lib/db/database";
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

export async function readCorpus(db: Queries, room: Room): Promise<Corpus> {
  const since = new Date(Date.now() - JUST_NOW_MS).toISOString();
  const [corpus] = await db.$queryRaw<[Corpus]>`
    SELECT count(*)::int AS size,
           greatest(avg(term_count), 1)::float8 AS "averageLength",
           count(*) FILTER (WHERE NOT is_embedded)::int AS waiting,
           count(*) FILTER (
             WHERE NOT is_embedded AND updated_by <> ${BY_HAND} AND updated_at > ${since}::timestamptz
           )::int AS "justWritten"
    FROM memories WHERE room_id = ${room.id}::uuid`;
  return corpus;
}
