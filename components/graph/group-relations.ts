import {
  type GraphEdge,
  type GraphNode,
  type GraphView,
  relationInWords,
} from "@/lib/modules/graph/contract";

/** How a relation reads from the node that it points at. */
const INVERSES = new Map([
  ["mentions", "mentioned in"],
  ["links_to", "linked from"],
  ["cites", "cited by"],
  ["supersedes", "superseded by"],
  ["amends", "amended by"],
  ["tagged", "tag of"],
  ["settles", "settled in"],
  ["chose", "chosen in"],
  ["rejected", "rejected in"],
  ["option_for", "options"],
  ["accepted", "accepted by"],
  ["sent", "sent by"],
  ["sent_to", "received"],
  ["derived_from", "origin of"],
]);

/** A node's neighbours under the relation that each has to it, with plain mentions last. */
export function groupRelations(
  id: string,
  { nodes, edges }: GraphView,
): [string, Map<GraphNode, GraphEdge>][] {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const isMention = ({ relation }: GraphEdge): number => Number(relation === "mentions");
  const groups = new Map<string, Map<GraphNode, GraphEdge>>();
  for (const edge of edges.toSorted((a, b) => isMention(a) - isMention(b))) {
    const isOutgoing = edge.from === id;
    const other = byId.get(isOutgoing ? edge.to : edge.from);
    if (!other || (!isOutgoing && edge.to !== id)) continue;
    const words = relationInWords(edge.relation);
    const title = isOutgoing ? words : (INVERSES.get(edge.relation) ?? `what ${words} it`);
    groups.set(title, (groups.get(title) ?? new Map()).set(other, edge));
  }
  return [...groups];
}
