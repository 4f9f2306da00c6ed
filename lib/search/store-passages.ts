import { Prisma } from "@/lib/db/generated/client";
import { asJson } from "@/lib/db/steps";
import type { Hall } from "@/lib/runtime/hall";
import { fromScaledText } from "./vector";

export interface Progress {
  readonly serial: number;
  /** The memory's, when its passages were worked out. */
  readonly hash: string;
  /** The hashes of all its passages, once the last of them has a vector. */
  readonly complete?: readonly string[];
}

export interface EmbeddedPassage {
  readonly serial: number;
  readonly hash: string;
  readonly embedding?: string;
}

/**
 * A memory that was edited while the model ran stays in the queue. So does one that a writer has
 * locked, since waiting for it could deadlock with a batch.
 */
export async function storePassages(
  hall: Hall,
  progress: readonly Progress[],
  passages: readonly EmbeddedPassage[],
): Promise<void> {
  const serials = progress.map(({ serial }) => serial);
  const finished = progress.flatMap(({ serial, hash, complete }) =>
    complete ? { serial, hash, complete } : [],
  );
  await hall.db.query(Prisma.sql`
    WITH memory AS (
      SELECT serial, room_id, hash FROM memories
      WHERE serial = ANY (${serials}::int[]) FOR UPDATE SKIP LOCKED
    ), finished AS (
      SELECT serial, complete FROM memory
      JOIN json_to_recordset(${asJson(finished)})
        AS job(serial int, hash text, complete text[]) USING (serial, hash)
    ), added AS (
      INSERT INTO passages (serial, hash, room_id, embedding)
      SELECT serial, passage.hash, room_id, ${fromScaledText(Prisma.sql`embedding`)} FROM memory
      JOIN json_to_recordset(${asJson(passages)})
        AS passage(serial int, hash text, embedding text) USING (serial)
      ON CONFLICT DO NOTHING
    ), dropped AS (
      DELETE FROM passages USING finished
      WHERE passages.serial = ANY (${serials}::int[])
        AND passages.serial = finished.serial AND passages.hash <> ALL (complete)
    )
    UPDATE memories SET is_embedded = true
    WHERE serial = ANY (ARRAY(SELECT serial FROM finished))`);
}
