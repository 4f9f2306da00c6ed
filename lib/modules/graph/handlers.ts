import { requireRoom } from "@/lib/modules/rooms";
import { type Handlers, implement } from "@/lib/platform/operations/implement";
import { findConcepts } from "./find-concepts";
import { getGraph, getGraphPath, queryGraph, rebuildGraph } from "./operations";
import type { GraphContext } from "./service";
import { findNeighbourhood, findPath, requireNode, viewOf, viewOfPath } from "./walk-graph";

export const graphHandlers: Handlers<GraphContext> = [
  implement(getGraph, async (context, { room, concept, depth, limit }) => {
    const graph = await context.graph.read(await requireRoom(context, room));
    if (concept === undefined) return viewOf(graph, [...graph.nodes.keys()], limit);
    return viewOf(graph, findNeighbourhood(graph, requireNode(graph, concept).id, depth), limit);
  }),

  implement(getGraphPath, async (context, { room, from, to }) => {
    const graph = await context.graph.read(await requireRoom(context, room));
    const path = findPath(graph, requireNode(graph, from).id, requireNode(graph, to).id);
    return { found: path.length > 0, ...viewOfPath(graph, path) };
  }),

  implement(queryGraph, async (context, { room, ...query }) =>
    findConcepts(context, await requireRoom(context, room), query),
  ),

  implement(rebuildGraph, async (context, { room }) => {
    const { nodes, edges, pending } = await context.graph.rebuild(await requireRoom(context, room));
    return { nodes: nodes.size, edges: edges.length, pending };
  }),
];
