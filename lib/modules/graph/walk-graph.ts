import { HallError } from "@/lib/platform/errors/hall-error";
import { findNearMiss } from "@/lib/platform/text/names";
import type { GraphEdge, GraphNode, GraphView } from "./graph";
import { agentId, conceptId } from "./node-ids";

/** A room's whole graph, in the server's memory. Nothing in it may be changed. */
export interface Graph {
  /** By id, the best connected first. */
  readonly nodes: ReadonlyMap<string, GraphNode>;
  readonly edges: readonly GraphEdge[];
  /** A node's edges, in both directions, the most telling first. */
  readonly edgesAt: ReadonlyMap<string, readonly GraphEdge[]>;
}

export interface RoomGraph extends Graph {
  readonly pending: number;
}

export function neighboursOf({ edgesAt }: Graph, id: string): string[] {
  return (edgesAt.get(id) ?? []).map(({ from, to }) => (from === id ? to : from));
}

const MAX_SUGGESTIONS = 5;

/** The node that someone means by an id, a concept in any form, a key, a handle or a label. */
export function requireNode({ nodes }: Graph, name: string): GraphNode {
  const lower = name.toLowerCase();
  const all = [...nodes.values()];
  const byConcept = name.startsWith("@") ? undefined : nodes.get(conceptId(name));
  const byKey = nodes.get(`memory:${name.replace(/\.md$/i, "")}`);
  const found =
    nodes.get(name) ??
    (name.includes("/") ? (byKey ?? byConcept) : (byConcept ?? byKey)) ??
    nodes.get(agentId(name)) ??
    all.find(
      ({ id, label }) => label.toLowerCase() === lower || id.toLowerCase().endsWith(`/${lower}`),
    );
  if (found) return found;

  const labels = all.map(({ label }) => label);
  const similar = labels.filter((label) => label.toLowerCase().includes(lower));
  const likely = [...new Set([findNearMiss(name, labels) ?? [], similar].flat())];
  const suggestions = likely.slice(0, MAX_SUGGESTIONS);
  const next =
    suggestions.length > 0
      ? `Did you mean ${suggestions.map((label) => `"${label}"`).join(" or ")}?`
      : "A graph query finds concepts by meaning.";
  throw new HallError("not_found", `The graph has nothing called "${name}". ${next}`, {
    code: "concept_not_found",
    did_you_mean: suggestions,
  });
}

/** The ids within `depth` edges of `start`, whichever way they point, the nearest first. */
export function findNeighbourhood(graph: Graph, start: string, depth: number): string[] {
  const distances = new Map([[start, 0]]);
  for (const [id, distance] of distances) {
    if (distance === depth) break;
    for (const next of neighboursOf(graph, id)) {
      if (!distances.has(next)) distances.set(next, distance + 1);
    }
  }
  return [...distances.keys()];
}

/** The ids along a shortest path, ends included. Empty if there is none. */
export function findPath(graph: Graph, from: string, to: string): string[] {
  const towardsEnd = new Map<string, string | undefined>([[to, undefined]]);
  for (const id of towardsEnd.keys()) {
    if (id === from) break;
    for (const next of neighboursOf(graph, id)) {
      if (!towardsEnd.has(next)) towardsEnd.set(next, id);
    }
  }
  if (!towardsEnd.has(from)) return [];

  const path: string[] = [];
  for (let id: string | undefined = from; id !== undefined; id = towardsEnd.get(id)) path.push(id);
  return path;
}

/** The first `limit` of these nodes, and every edge among them. */
export function viewOf(graph: RoomGraph, ids: readonly string[], limit = Infinity): GraphView {
  const kept = new Set(ids.slice(0, limit));
  const edges = graph.edges.filter(({ from, to }) => kept.has(from) && kept.has(to));
  return { ...present(graph, [...kept], edges), total_nodes: ids.length };
}

export function viewOfPath(graph: RoomGraph, path: readonly string[]): GraphView {
  const edges = path.slice(1).flatMap((id, at) => {
    const joining = graph.edgesAt
      .get(id)
      ?.find(({ from, to }) => [from, to].includes(path[at] ?? ""));
    return joining ?? [];
  });
  return present(graph, path, edges);
}

function present(graph: RoomGraph, ids: readonly string[], edges: GraphEdge[]): GraphView {
  return {
    nodes: ids.flatMap((id) => graph.nodes.get(id) ?? []),
    edges,
    total_nodes: ids.length,
    pending: graph.pending,
    source: edges.some((edge) => edge.found_by === "model") ? "model" : "rules",
  };
}
