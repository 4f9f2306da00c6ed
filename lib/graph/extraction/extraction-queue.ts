import type { Queries } from "@/lib/db/database";
import type { Citation } from "../graph";
import { GAVE_UP } from "./extraction";

export interface Unextracted extends Citation {
  readonly roomId: string;
  readonly textHash: string;
  /** The first stage's answer, if only the second is owed. */
  readonly concepts: string | null;
}

/** Memories before messages. Among them the choice is by lot, so that no slow text blocks the rest. */
export async function findUnextracted(
  db: Queries,
  model: string,
  roomIds: readonly string[],
): Promise<Unextracted | undefined> {
  const [next] = await db.$queryRaw<Unextracted[]>`
    SELECT source.room_id::text AS "roomId", type, ref, source.text_hash AS "textHash", concepts
    FROM graph_sources AS source LEFT JOIN graph_extractions AS extraction
      ON extraction.room_id = source.room_id AND extraction.model = ${model}
        AND extraction.text_hash = source.text_hash
    WHERE source.room_id = ANY(${roomIds}::text[]::uuid[])
      AND source.text_hash IS NOT NULL AND relations IS NULL
    ORDER BY type, random() LIMIT 1`;
  return next;
}

export async function saveExtraction(
  db: Queries,
  model: string,
  { roomId, textHash }: Unextracted,
  { concepts, relations }: { concepts: string; relations: string | null },
): Promise<void> {
  await db.$executeRaw`
    INSERT INTO graph_extractions (room_id, model, text_hash, concepts, relations)
    SELECT id, ${model}::text, ${textHash}::text, ${concepts}::text, ${relations}::text
    FROM rooms WHERE id = ${roomId}::uuid FOR KEY SHARE
    ON CONFLICT (room_id, model, text_hash) DO UPDATE
      SET concepts = excluded.concepts, relations = excluded.relations`;
}

/** Those of texts that are gone, and those that the model should have another try at. */
export async function dropSpentExtractions(db: Queries, roomId: string): Promise<void> {
  await db.$executeRaw`
    DELETE FROM graph_extractions
    WHERE room_id = ${roomId}::uuid AND (concepts = ${GAVE_UP} OR text_hash NOT IN (
      SELECT text_hash FROM graph_sources WHERE room_id = ${roomId}::uuid AND text_hash IS NOT NULL
    ))`;
  await db.graphExtraction.updateMany({
    where: { roomId, relations: GAVE_UP },
    data: { relations: null },
  });
}
