import { type Graph, neighboursOf } from "./room-graph";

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
