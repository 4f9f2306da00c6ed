import type { Database } from "@/lib/db/database";
import { Prisma } from "@/lib/db/generated/client";
import { inScope, type Scope } from "./scope";
import { COSINE, queryVector } from "./vector";

interface Likeness {
  readonly serial: number;
  readonly similarity: number;
  readonly isClose: boolean;
}

/** Most notes have a passage or two. Where a few long ones crowd out the rest, the scan is repeated. */
const PASSAGES_PER_NOTE = 3;
const WIDENING = 10;

/**
 * The cosine of the best passage, by serial: for each of `candidates`, and for at least the closest
 * `limit`. The scan is exact, as an approximate index loses rows under a filter.
 */
export async function rankByMeaning(
  db: Database,
  scope: Scope,
  vector: Float32Array,
  candidates: readonly number[],
  limit: number,
): Promise<Map<number, number>> {
  for (let reach = PASSAGES_PER_NOTE * limit; ; reach *= WIDENING) {
    const rows = await db.query<Likeness>(Prisma.sql`
      ${queryVector(vector)}
      SELECT serial, ${COSINE} AS similarity, false AS "isClose"
      FROM passages WHERE serial = ANY (${candidates}::int[])
      UNION ALL (
        SELECT serial, ${COSINE}, true
        FROM passages WHERE room_id = ${scope.roomId}::uuid AND ${inScope(scope)}
        ORDER BY 2 DESC, serial DESC LIMIT ${reach}
      )`);
    const closest = rows.filter(({ isClose }) => isClose).map(({ serial }) => serial);
    if (closest.length < reach || new Set(closest).size >= limit) return bestOfEach(rows);
  }
}

function bestOfEach(passages: readonly Likeness[]): Map<number, number> {
  const best = new Map<number, number>();
  for (const { serial, similarity } of passages) {
    best.set(serial, Math.max(best.get(serial) ?? -1, toCosine(similarity)));
  }
  return best;
}

/** The cosine of every passage of some memories, by the passage's hash. */
export async function comparePassages(
  db: Database,
  vector: Float32Array,
  serials: readonly number[],
): Promise<Map<string, number>> {
  if (serials.length === 0) return new Map();
  const rows = await db.query<{ hash: string; similarity: number }>(Prisma.sql`
    ${queryVector(vector)}
    SELECT hash, ${COSINE} AS similarity
    FROM passages WHERE serial = ANY (${serials}::int[])`);
  return new Map(rows.map(({ hash, similarity }) => [hash, similarity]));
}

/** Rounding can take a text's likeness to itself just past 1. */
function toCosine(innerProduct: number): number {
  return Math.max(-1, Math.min(1, innerProduct));
}
