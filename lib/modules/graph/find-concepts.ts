import type { Room } from "@/lib/modules/rooms";
import { searchRoom, termsOf } from "@/lib/modules/search";
import type { OutputOf, ParsedInputOf } from "@/lib/platform/operations/define";
import type { GraphNode } from "./graph";
import type { queryGraph } from "./operations";
import type { GraphContext } from "./service";
import { type Graph, neighboursOf, viewOf } from "./walk-graph";

type Query = Omit<ParsedInputOf<typeof queryGraph>, "room">;

const NOTES_SEARCHED = 8;
const MAX_COMPARED = 80;
const NEIGHBOURS_PER_MATCH = 12;
/** Below this cosine, two texts are no more alike than any two. */
const LEAST_SCORE = 0.33;
const WORDS_WEIGHT = 0.4;

/**
 * Nodes that match by their words or their meaning. Only the labels near the best matching notes
 * are embedded, so a query costs the same in a room of any size.
 */
export async function findConcepts(
  context: GraphContext,
  room: Room,
  { intent, limit }: Query,
): Promise<OutputOf<typeof queryGraph>> {
  const graph = await context.graph.read(room);
  const found = await searchRoom(context, room, {
    query: intent,
    limit: NOTES_SEARCHED,
    mode: "hybrid",
  });
  const mode = found.mode === "keyword" ? "keyword" : "hybrid";
  const notes = new Map(
    found.results.map(({ memory, similarity }) => [
      `memory:${memory.key}`,
      similarity ?? LEAST_SCORE,
    ]),
  );
  const shares = shareOfWords(graph, intent);
  const nearby = [...notes.keys()].flatMap((id) => neighboursOf(graph, id));
  const candidates = new Set([...notes.keys(), ...shares.keys(), ...nearby]);

  const scored: (GraphNode & { score: number })[] = [];
  for (const id of [...candidates].slice(0, MAX_COMPARED)) {
    const node = graph.nodes.get(id);
    if (!node) continue;
    const share = shares.get(id) ?? 0;
    const cosine =
      mode === "hybrid" ? await context.embeddings.similarity(intent, node.label) : share;
    const meaning = Math.max(cosine ?? share, notes.get(id) ?? 0);
    const score = meaning + (1 - meaning) * WORDS_WEIGHT * share;
    if (score >= LEAST_SCORE) scored.push({ ...node, score: Number(score.toFixed(4)) });
  }

  const concepts = scored.sort((a, b) => b.score - a.score).slice(0, limit);
  const matched = concepts.map(({ id }) => id);
  const around = matched.flatMap((id) => neighboursOf(graph, id).slice(0, NEIGHBOURS_PER_MATCH));
  return { concepts, ...viewOf(graph, [...new Set([...matched, ...around])]), mode };
}

/** For the labels that are mostly the intent's own words: how much of them is, the most first. */
function shareOfWords({ nodes }: Graph, intent: string): Map<string, number> {
  const asked = new Set(termsOf(intent));
  const shares = [...nodes.values()].flatMap(({ id, label }): [string, number][] => {
    const terms = termsOf(label);
    const shared = new Set(terms.filter((term) => asked.has(term))).size;
    const share = shared / terms.length;
    return share >= 0.5 || (shared > 0 && shared === asked.size) ? [[id, share]] : [];
  });
  return new Map(shares.sort(([, a], [, b]) => b - a).slice(0, MAX_COMPARED / 2));
}
