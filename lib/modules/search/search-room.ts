import { presentMemory, selectMemories } from "@/lib/modules/memory";
import type { Room } from "@/lib/modules/rooms";
import { Prisma } from "@/lib/platform/db/generated/client";
import type { OutputOf, ParsedInputOf } from "@/lib/platform/operations/define";
import type { searchMemories, SearchMode, SearchResult } from "./operations";
import { MAX_PASSAGE_LENGTH } from "./passages";
import { parseQuery, type Query } from "./query";
import { comparePassages, type KeywordHit, rankByKeyword, rankByMeaning } from "./rank";
import { type Corpus, readCorpus, type SearchContext } from "./service";
import { makeSnippet } from "./snippet";

type Request = Omit<ParsedInputOf<typeof searchMemories>, "room">;

interface Search {
  readonly query: Query;
  readonly mode: SearchMode;
  readonly vector: Float32Array | undefined;
}

/** Below this rank a note's BM25 is too small a share of the best to change the order. */
const KEYWORD_CANDIDATES = 100;

export async function searchRoom(
  context: SearchContext,
  room: Room,
  request: Request,
): Promise<OutputOf<typeof searchMemories>> {
  const { limit, min_similarity: floor } = request;
  const { db } = context;
  const scope = { roomId: room.id, prefix: request.prefix, tags: request.tags_filter };
  const query = parseQuery(request.query);
  const wantsMeaning = request.mode !== "keyword";

  await context.memory.awaitFirstScan(room);
  const corpus = await (wantsMeaning ? context.search.catchUp(room) : readCorpus(db, room));
  // A keyword search reports cosines where it can, but never waits for the model.
  const embedding =
    wantsMeaning || context.embeddings.isLoaded ? context.embeddings.embed(query.text) : undefined;
  const findHits = (): Promise<KeywordHit[]> =>
    rankByKeyword(db, scope, query, corpus, wantsMeaning || floor ? KEYWORD_CANDIDATES : limit);

  let hits = request.mode === "semantic" ? undefined : await findHits();
  const vector = await embedding;
  const mode = vector ? request.mode : "keyword";
  hits ??= vector ? [] : await findHits();

  const serials = hits.map(({ serial }) => serial);
  const others = mode === "keyword" ? 0 : limit;
  const similarities = vector && (await rankByMeaning(db, scope, vector, serials, others));
  const ranked = fuse(mode, query.isLiteral, hits, similarities ?? new Map())
    .filter(({ similarity }) => similarity === null || similarity >= (floor ?? -1))
    .slice(0, limit);

  const results = await presentResults(context, room, ranked, { query, mode, vector });
  const notice = wantsMeaning ? explainShortfall(context, mode, corpus) : undefined;
  return { results, total: results.length, mode, ...(notice ? { notice } : {}) };
}

async function presentResults(
  context: SearchContext,
  room: Room,
  ranked: readonly Ranked[],
  { query, mode, vector }: Search,
): Promise<SearchResult[]> {
  const { db } = context;
  const serials = ranked.map(({ serial }) => serial);
  const rows = await selectMemories(db, Prisma.sql`serial = ANY (${serials})`);
  const long = rows.filter(({ body }) => body.length > MAX_PASSAGE_LENGTH).map((row) => row.serial);
  const similarities =
    vector && mode !== "keyword" ? await comparePassages(db, vector, long) : new Map();

  return ranked.flatMap(({ serial, score, similarity }) => {
    const row = rows.find((candidate) => candidate.serial === serial);
    if (!row) return [];
    const snippet = makeSnippet(row, query, mode, similarities);
    return { memory: presentMemory(room, row), similarity, score, ...snippet };
  });
}

function explainShortfall(
  context: SearchContext,
  mode: SearchMode,
  { waiting }: Corpus,
): string | undefined {
  if (mode === "keyword") {
    const { reason } = context.embeddings.status();
    return reason ?? "The embedding model is still loading, so this search was by keyword.";
  }
  if (waiting === 0) return undefined;
  return `${waiting} of this room's memories are still being embedded, and until then are found only by keyword.`;
}

export interface Ranked {
  readonly serial: number;
  readonly score: number;
  readonly similarity: number | null;
}

const KEYWORD_SHARE: Readonly<Record<SearchMode, number>> = {
  keyword: 1,
  hybrid: 0.4,
  semantic: 0,
};

/** `keyword` is between 0 and 1. */
export function blend(mode: SearchMode, keyword: number, similarity: number): number {
  return KEYWORD_SHARE[mode] * keyword + (1 - KEYWORD_SHARE[mode]) * similarity;
}

/** Best first. BM25 has no scale of its own, so it counts as a share of the query's best. */
function fuse(
  mode: SearchMode,
  isLiteral: boolean,
  hits: readonly KeywordHit[],
  similarities: ReadonlyMap<number, number>,
): Ranked[] {
  const hitBySerial = new Map(hits.map((hit) => [hit.serial, hit]));
  const bestScore = Math.max(Number.MIN_VALUE, ...hits.map(({ score }) => score));
  const bestSimilarity = Math.max(0, ...similarities.values());
  const putsExactFirst = isLiteral && hits.some(({ hasEveryTerm }) => hasEveryTerm);
  const serials = new Set([
    ...hitBySerial.keys(),
    ...(mode === "keyword" ? [] : similarities.keys()),
  ]);

  const ranked = [...serials].map((serial) => {
    const hit = hitBySerial.get(serial);
    const keyword = (hit?.score ?? 0) / bestScore;
    const similarity = similarities.get(serial) ?? null;
    // A note that is still waiting for its vector is ranked on its words alone.
    const score = blend(mode, keyword, similarity ?? keyword * bestSimilarity);
    const exactness = hit?.hasEveryTerm ? 1 : 0;
    return { serial, similarity, score: putsExactFirst ? (exactness + score) / 2 : score };
  });
  return ranked.sort((a, b) => b.score - a.score || b.serial - a.serial);
}
