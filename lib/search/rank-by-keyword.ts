import type { Database } from "@/lib/db/database";
import { Prisma } from "@/lib/db/generated/client";
import type { Corpus } from "./corpus";
import type { Query } from "./query";
import { inScope, type Scope } from "./scope";

export interface KeywordHit {
  readonly serial: number;
  readonly score: number;
  readonly hasEveryTerm: boolean;
}

interface PostingList {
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
    FROM unnest(${[...terms.keys()]}::text[]) AS query(term), LATERAL (
      SELECT count(*)::int AS notes,
             to_json(array_agg(ARRAY[serial, frequency, term_count]) FILTER (WHERE ${inScope(scope)})) AS postings
      FROM postings WHERE term = query.term AND room_id = ${scope.roomId}::uuid
    ) AS list`);
  const exactness = (hit: KeywordHit): number => Number(isLiteral && hit.hasEveryTerm);
  return scoreBm25(lists, query, corpus)
    .sort((a, b) => exactness(b) - exactness(a) || b.score - a.score || b.serial - a.serial)
    .slice(0, limit);
}

function scoreBm25(
  lists: readonly PostingList[],
  { terms }: Query,
  { size, averageLength }: Corpus,
): KeywordHit[] {
  const sums = new Map<number, { score: number; matched: number }>();
  for (const { term, notes, postings } of lists) {
    const rarity = Math.log(1 + (Math.max(size, notes) - notes + 0.5) / (notes + 0.5));
    const weight = rarity * (terms.get(term) ?? 0);
    for (const [serial, frequency, length] of postings ?? []) {
      const sum = sums.get(serial) ?? { score: 0, matched: 0 };
      sum.score += (weight * frequency) / (frequency + K1 * (1 - B + (B * length) / averageLength));
      sum.matched += 1;
      sums.set(serial, sum);
    }
  }
  return Array.from(sums, ([serial, { score, matched }]) => ({
    serial,
    score,
    hasEveryTerm: matched === terms.size,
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
    SELECT serial, true AS "hasEveryTerm", 1::float8 AS score
    FROM memories
    WHERE room_id = ${scope.roomId}::uuid AND ${inScope(scope)} AND body ~* ${pattern}
    ORDER BY updated_at DESC, serial DESC
    LIMIT ${limit}`);
}
