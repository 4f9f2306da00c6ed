import type { Database } from "@/lib/db/database";
import { Prisma } from "@/lib/db/generated/client";
import { inScope, type Scope } from "./scope";
import { cosineTo } from "./vector";

/**
 * The cosine of the best passage, by serial: for each of `candidates`, and for at least `limit`
 * of the closest others. The scan is exact, as an approximate index loses rows under a filter.
 */
export async function rankByMeaning(
  db: Database,
  scope: Scope,
  vector: Float32Array,
  candidates: readonly number[],
  limit: number,
): Promise<Map<number, number>> {
  const among =
    limit === 0
      ? Prisma.sql`serial = ANY (${candidates}::int[])`
      : Prisma.sql`room_id = ${scope.roomId}::uuid AND ${inScope(scope)}`;
  const rows = await db.query<{ serial: number; similarity: number }>(Prisma.sql`
    SELECT serial, max(${cosineTo(vector)}) AS similarity
    FROM passages
    WHERE ${among}
    GROUP BY serial
    ORDER BY serial = ANY (${candidates}::int[]) DESC, similarity DESC, serial DESC
    LIMIT ${candidates.length + limit}`);
  return new Map(rows.map(({ serial, similarity }) => [serial, toCosine(similarity)]));
}

/** The cosine of every passage of some memories, by the passage's hash. */
export async function comparePassages(
  db: Database,
  vector: Float32Array,
  serials: readonly number[],
): Promise<Map<string, number>> {
  if (serials.length === 0) return new Map();
  const rows = await db.query<{ hash: string; similarity: number }>(Prisma.sql`
    SELECT hash, ${cosineTo(vector)} AS similarity
    FROM passages WHERE serial = ANY (${serials}::int[])`);
  return new Map(rows.map(({ hash, similarity }) => [hash, similarity]));
}

/** Rounding can take a text's likeness to itself just past 1. */
function toCosine(innerProduct: number): number {
  return Math.max(-1, Math.min(1, innerProduct));
}
