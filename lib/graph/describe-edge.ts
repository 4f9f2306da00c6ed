import { type GraphEdge, type GraphNode, relationInWords } from "./graph";

/** Each edge as a sentence, with where it is stated. */
export function describeEdges(nodes: readonly GraphNode[], edges: readonly GraphEdge[]): string[] {
  const names = new Map(nodes.map((node) => [node.id, nameOf(node)]));
  return edges.map(({ from, relation, to, sources }) => {
    const sentence = `${names.get(from)} ${relationInWords(relation)} ${names.get(to)}`;
    const others = sources.filter(({ type, ref }) => ![from, to].includes(`${type}:${ref}`));
    if (others.length < sources.length) return sentence;
    return `${sentence} (${others.map(({ type, ref }) => (type === "memory" ? ref : type)).join(", ")})`;
  });
}

/** A memory goes by its key, with which it can be read. */
export function nameOf({ id, kind, label }: GraphNode): string {
  if (kind === "memory") return id.slice("memory:".length);
  return kind === "message" ? `"${label}"` : label;
}
