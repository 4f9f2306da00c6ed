import { Prisma } from "@/lib/db/generated/client";
import { selectMemories } from "@/lib/memory/memory-rows";
import { presentMemory } from "@/lib/memory/present-memory";
import type { OutputOf, ParsedInputOf } from "@/lib/operations/define";
import type { Room } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import { type Corpus, readCorpus } from "./corpus";
import { fuse, type Ranked } from "./fuse";
import type { searchMemories, SearchMode, SearchResult } from "./operations";
import { MAX_PASSAGE_LENGTH } from "./passages";
import { parseQuery, type Query } from "./query";
import { type KeywordHit, rankByKeyword } from "./rank-by-keyword";
import { comparePassages, rankByMeaning } from "./rank-by-meaning";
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
  hall: Hall,
  room: Room,
  request: Request,
): Promise<OutputOf<typeof searchMemories>> {
  const { limit, min_similarity: floor } = request;
  const { db } = hall;
  const scope = { roomId: room.id, prefix: request.prefix, tags: request.tags_filter };
  const query = parseQuery(request.query);
  const wantsMeaning = request.mode !== "keyword";

  await hall.memory.awaitFirstScan(room);
  const corpus = await (wantsMeaning ? hall.search.catchUp(room) : readCorpus(db, room));
  // A keyword search reports cosines where it can, but never waits for the model.
  const embedding =
    wantsMeaning || hall.search.model.isLoaded ? hall.search.embed(query.text) : undefined;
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

  const results = await presentResults(hall, room, ranked, { query, mode, vector });
  const notice = wantsMeaning ? explainShortfall(hall, mode, corpus) : undefined;
  return { results, total: results.length, mode, ...(notice ? { notice } : {}) };
}

async function presentResults(
  hall: Hall,
  room: Room,
  ranked: readonly Ranked[],
  { query, mode, vector }: Search,
): Promise<SearchResult[]> {
  const { db } = hall;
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

function explainShortfall(hall: Hall, mode: SearchMode, { waiting }: Corpus): string | undefined {
  if (mode === "keyword") {
    const { reason } = hall.search.model.status();
    return reason ?? "The embedding model is still loading, so this search was by keyword.";
  }
  if (waiting === 0) return undefined;
  return `${waiting} of this room's memories are still being embedded, and until then are found only by keyword.`;
}
