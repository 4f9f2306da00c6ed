import type { GraphEdge, GraphView } from "./graph";
import type { RoomGraph } from "./room-graph";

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
