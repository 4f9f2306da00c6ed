import { presentMemory, selectMemories } from "@/lib/modules/memory";
import type { Room } from "@/lib/modules/rooms";
import { Prisma } from "@/lib/platform/db/generated/client";
import type { OutputOf, ParsedInputOf } from "@/lib/platform/operations/define";
import { mapInTurns } from "@/lib/platform/turns";
import { fuse, type Ranked } from "./fuse";
import type { searchMemories, SearchMode, SearchResult } from "./operations";
import { MAX_PASSAGE_LENGTH } from "./passages";
import { parseQuery, type Query } from "./query";
import { comparePassages, type KeywordHit, rankByKeyword, rankByMeaning } from "./rank";
import { type Corpus, readCorpus, type SearchContext } from "./service";
import { makeSnippet } from "./snippet";
import { applyStanding } from "./standing";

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
  { isCompared = false } = {},
): Promise<OutputOf<typeof searchMemories>> {
  const { limit, min_similarity: floor } = request;
  const { db } = context;
  const scope = { roomId: room.id, prefix: request.prefix, tags: request.tags_filter };
  const query = parseQuery(request.query);
  const wantsMeaning = request.mode !== "keyword";

  await context.memory.awaitFirstScan(room);
  const unread = await context.search.awaitWords(room);
  const corpus = await (wantsMeaning ? context.search.catchUp(room) : readCorpus(db, room));
  // A keyword search reports cosines where it can, but never waits for the model.
  const embedding =
    wantsMeaning || context.embeddings.isLoaded ? context.embeddings.embed(query.text) : undefined;
  const findHits = (): Promise<KeywordHit[]> =>
    rankByKeyword(db, scope, query, corpus, wantsMeaning || floor ? KEYWORD_CANDIDATES : 2 * limit);

  let hits = request.mode === "semantic" ? undefined : await findHits();
  const vector = await embedding;
  const mode = vector ? request.mode : "keyword";
  hits ??= vector ? [] : await findHits();

  const serials = hits.map(({ serial }) => serial);
  const others = mode === "keyword" ? 0 : limit;
  const similarities = vector && (await rankByMeaning(db, scope, vector, serials, others));
  const fused = fuse(
    { mode, isLiteral: query.isLiteral, isCompared },
    hits,
    similarities ?? new Map(),
  );
  const standing = await applyStanding(db, scope, fused);
  const added =
    standing.length > fused.length && vector
      ? await rankByMeaning(
          db,
          scope,
          vector,
          standing.map(({ serial }) => serial),
          0,
        )
      : undefined;
  const ranked = standing
    .map((one) => ({ ...one, similarity: one.similarity ?? added?.get(one.serial) ?? null }))
    .filter(({ similarity }) => similarity === null || similarity >= (floor ?? -1))
    .slice(0, limit);

  const results = await presentResults(context, room, ranked, { query, mode, vector });
  const shortfall = wantsMeaning ? explainShortfall(context, mode, corpus) : undefined;
  const notice =
    unread > 0
      ? `${unread} of this room's memories are still being indexed. Search again in a moment.`
      : shortfall;
  return { results, total: results.length, mode, ...sumUp(results), ...(notice ? { notice } : {}) };
}

export function sumUp(results: readonly { weak?: true }[]): { weak?: true } {
  return results.length > 0 && results.every(({ weak }) => weak) ? { weak: true } : {};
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

  const results = await mapInTurns(ranked, ({ serial, score, similarity, isWeak }) => {
    const row = rows.find((candidate) => candidate.serial === serial);
    if (!row) return [];
    const snippet = makeSnippet(row, query, mode, similarities);
    const weak = isWeak ? { weak: true as const } : {};
    return { memory: presentMemory(room, row), similarity, score, ...snippet, ...weak };
  });
  return results.flat();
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
