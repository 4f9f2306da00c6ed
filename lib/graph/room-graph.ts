import type { GraphEdge, GraphNode } from "./graph";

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
