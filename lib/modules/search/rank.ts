import { foldTag } from "@/lib/modules/memory";
import type { Database } from "@/lib/platform/db/database";
import { Prisma } from "@/lib/platform/db/generated/client";
import { postingsOfTerm, queryTerms } from "./postings";
import type { Query } from "./query";
import type { Corpus } from "./service";
import { COSINE, queryVector } from "./vector";

export interface KeywordHit {
  readonly serial: number;
  readonly score: number;
  readonly hasEveryTerm: boolean;
  /** The share of the query's terms that it has, with the rare ones counting most. */
  readonly coverage: number;
}

export interface PostingList {
  readonly term: string;
  /** How many in the whole room have the term, in scope or not. */
  readonly notes: number;
  readonly postings: [serial: number, frequency: number, length: number][] | null;
}

const K1 = 1.2;
const B = 0.75;

/** The best `limit` by BM25, with the room as the corpus. */
export async function rankByKeyword(
  db: Database,
  scope: Scope,
  query: Query,
  corpus: Corpus,
  limit: number,
): Promise<KeywordHit[]> {
  const { terms, isLiteral } = query;
  if (terms.size === 0) return findPhrase(db, scope, query.text, limit);

  // As arrays, since the embedded database takes several times longer to add up rows than to list them.
  const lists = await db.query<PostingList>(Prisma.sql`
    SELECT query.term, list.*
    FROM ${queryTerms([...terms.keys()])}, LATERAL (
      SELECT count(*)::int AS notes,
             to_json(array_agg(ARRAY[serial, frequency, term_count]) FILTER (WHERE ${inScope(scope)})) AS postings
      FROM ${postingsOfTerm(scope.roomId)}
    ) AS list`);
  const exactness = (hit: KeywordHit): number => Number(isLiteral && hit.hasEveryTerm);
  return scoreBm25(lists, query, corpus)
    .sort((a, b) => exactness(b) - exactness(a) || b.score - a.score || b.serial - a.serial)
    .slice(0, limit);
}

export function scoreBm25(
  lists: readonly PostingList[],
  { terms }: Query,
  { size, averageLength }: Pick<Corpus, "size" | "averageLength">,
): KeywordHit[] {
  const sums = new Map<number, { score: number; matched: number; weight: number }>();
  let wholeWeight = 0;
  for (const { term, notes, postings } of lists) {
    const rarity = Math.log(1 + (Math.max(size, notes) - notes + 0.5) / (notes + 0.5));
    const weight = rarity * (terms.get(term) ?? 0);
    wholeWeight += weight;
    for (const [serial, frequency, length] of postings ?? []) {
      const sum = sums.get(serial) ?? { score: 0, matched: 0, weight: 0 };
      sum.score += (weight * frequency) / (frequency + K1 * (1 - B + (B * length) / averageLength));
      sum.matched += 1;
      sum.weight += weight;
      sums.set(serial, sum);
    }
  }
  return Array.from(sums, ([serial, { score, matched, weight }]) => ({
    serial,
    score,
    hasEveryTerm: matched === terms.size,
    coverage: weight / wholeWeight,
  }));
}

/** Stop words and punctuation have no postings, so a query of nothing else is looked for as typed. */
async function findPhrase(
  db: Database,
  scope: Scope,
  phrase: string,
  limit: number,
): Promise<KeywordHit[]> {
  const escaped = phrase
    .slice(0, 200)
    .toWellFormed()
    .replace(/[!-/:-@[-`{-~]/g, "\\$&");
  const pattern = `${/^\w/.test(phrase) ? "\\m" : ""}${escaped}${/\w$/.test(phrase) ? "\\M" : ""}`;
  return db.query<KeywordHit>(Prisma.sql`
    SELECT serial, true AS "hasEveryTerm", 1::float8 AS score, 1::float8 AS coverage FROM memories
    WHERE room_id = ${scope.roomId}::uuid AND ${inScope(scope)} AND body ~* ${pattern}
    ORDER BY updated_at DESC, serial DESC
    LIMIT ${limit}`);
}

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

/** The memories that a search may return. */
export interface Scope {
  readonly roomId: string;
  readonly prefix?: string | null;
  readonly tags?: readonly string[] | null;
}

/** A condition on the `serial` column of rows that are already limited to the room. */
export function inScope({ roomId, prefix, tags }: Scope): Prisma.Sql {
  if (!prefix && !tags?.length) return Prisma.sql`true`;
  // IS TRUE keeps this a hashed set; as a join it may be planned as a loop over both sides.
  return Prisma.sql`(serial IN (
    SELECT serial FROM memories
    WHERE room_id = ${roomId}::uuid
      AND starts_with(key, ${prefix ?? ""})
      AND tag_filters @> ${(tags ?? []).map(foldTag)}::text[]
  )) IS TRUE`;
}
