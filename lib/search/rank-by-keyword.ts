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

const K1 = 1.2;
const B = 0.75;

/** The best `limit` by BM25, with the room as the corpus. */
export async function rankByKeyword(
  db: Database,
  scope: Scope,
  query: Query,
  { size, averageLength }: Corpus,
  limit: number,
): Promise<KeywordHit[]> {
  const { terms, isLiteral } = query;
  if (terms.size === 0) return findPhrase(db, scope, query.text, limit);

  const withTerm = Prisma.sql`postings WHERE term = query.term AND room_id = ${scope.roomId}::uuid`;
  return db.query<KeywordHit>(Prisma.sql`
    WITH query AS MATERIALIZED (
      SELECT term, weight * ln(1 + (greatest(${size}::float8, notes) - notes + 0.5) / (notes + 0.5)) AS rarity
      FROM unnest(${[...terms.keys()]}::text[], ${[...terms.values()]}::float8[]) AS query(term, weight),
           LATERAL (SELECT count(*)::float8 AS notes FROM ${withTerm}) AS counted
    )
    SELECT serial,
           count(*) = ${terms.size} AS "hasEveryTerm",
           sum(
             rarity * frequency
               / (frequency + ${K1 * (1 - B)}::float8 + ${(K1 * B) / averageLength}::float8 * term_count)
           ) AS score
    -- OFFSET keeps this a look-up for each term, whatever the planner believes of the table's size.
    FROM query, LATERAL (SELECT serial, frequency, term_count FROM ${withTerm} OFFSET 0) AS posting
    WHERE ${inScope(scope)}
    GROUP BY serial
    ORDER BY ${isLiteral} AND count(*) = ${terms.size} DESC, score DESC, serial DESC
    LIMIT ${limit}`);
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
