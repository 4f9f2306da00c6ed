import { implement } from "@/lib/operations/implement";
import { requireRoom } from "@/lib/rooms/find-room";
import { findConcepts } from "./find-concepts";
import { requireNode } from "./find-node";
import { getGraph, getGraphPath, queryGraph, rebuildGraph } from "./operations";
import { viewOf, viewOfPath } from "./view-graph";
import { findNeighbourhood, findPath } from "./walk-graph";

export const graphHandlers = [
  implement(getGraph, async (hall, { room, concept, depth, limit }) => {
    const graph = await hall.graph.read(await requireRoom(hall, room));
    if (concept === undefined) return viewOf(graph, [...graph.nodes.keys()], limit);
    return viewOf(graph, findNeighbourhood(graph, requireNode(graph, concept).id, depth), limit);
  }),

  implement(getGraphPath, async (hall, { room, from, to }) => {
    const graph = await hall.graph.read(await requireRoom(hall, room));
    const path = findPath(graph, requireNode(graph, from).id, requireNode(graph, to).id);
    return { found: path.length > 0, ...viewOfPath(graph, path) };
  }),

  implement(queryGraph, async (hall, { room, ...query }) =>
    findConcepts(hall, await requireRoom(hall, room), query),
  ),

  implement(rebuildGraph, async (hall, { room }) => {
    const { nodes, edges, pending } = await hall.graph.rebuild(await requireRoom(hall, room));
    return { nodes: nodes.size, edges: edges.length, pending };
  }),
];
