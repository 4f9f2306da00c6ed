import type { Queries } from "@/lib/db/database";
import { asJson } from "@/lib/db/steps";
import type { Citation } from "../graph";

export interface SourceRow extends Citation {
  readonly hash: string;
  readonly facts: string;
  readonly text_hash: string | null;
}

/** Needs no lock: a row that a slower server writes late has an old hash, and is read again. */
export async function saveSources(
  db: Queries,
  roomId: string,
  rows: readonly SourceRow[],
): Promise<void> {
  await db.$executeRaw`
    INSERT INTO graph_sources (room_id, type, ref, hash, facts, text_hash)
    SELECT room.id, source.*
    FROM (SELECT id FROM rooms WHERE id = ${roomId}::uuid FOR KEY SHARE) AS room,
         json_to_recordset(${asJson(rows)})
           AS source(type text, ref text, hash text, facts text, text_hash text)
    ORDER BY type, ref
    ON CONFLICT (room_id, type, ref) DO UPDATE
      SET hash = excluded.hash, facts = excluded.facts, text_hash = excluded.text_hash`;
}
