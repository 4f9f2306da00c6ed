import type { Source } from "@/lib/modules/llm/contract";
import { inTurns } from "@/lib/platform/turns";
import type { ReadSource, Statement } from "../facts";
import type { Citation, GraphEdge, GraphNode } from "../graph";
import type { Graph } from "../walk-graph";
import { chooseMentions } from "./choose-mentions";
import { type Named, nodeOf, TargetResolver } from "./resolve-target";

/** Every message has these, so they alone do not earn it a place in the graph. */
const ADDRESSING = ["sent", "sent_to"];

/** The graph of these sources, whatever order they come in. It yields, so that requests go on. */
export async function assembleGraph(unordered: readonly ReadSource[]): Promise<Graph> {
  const sources = unordered.toSorted((a, b) => (a.type + a.ref < b.type + b.ref ? -1 : 1));
  const resolver = new TargetResolver(sources);
  const mentions = await chooseMentions(sources);
  const builder = new GraphBuilder();

  await inTurns(sources, (source) => {
    const resolve = (statements: readonly Statement[], foundBy: Source) =>
      statements.flatMap(({ relation, ...ends }) => {
        const [from, to] = [resolver.resolve(ends.from, source), resolver.resolve(ends.to, source)];
        return from && to ? { from, relation, to, foundBy } : [];
      });
    const edges = [
      ...resolve(mentions.get(source) ?? [], "rules"),
      ...resolve(source.facts.statements, "rules"),
      ...resolve(source.extracted ?? [], "model"),
    ];
    const saysSomething = edges.some(({ relation }) => !ADDRESSING.includes(relation));
    if (source.type === "message" && !saysSomething) return;

    const citation = { type: source.type, ref: source.ref };
    builder.addNode(nodeOf(source), citation);
    for (const { from, relation, to, foundBy } of edges) {
      builder.addEdge(from, relation, to, citation, foundBy);
    }
  });
  return builder.build();
}

const MAX_SOURCES = 10;
/** Relations that say little, the least first. One that says more between the same nodes replaces them. */
const VAGUE = ["mentions", "cites", "links_to"];

/** Gathers nodes and edges. The same calls in the same order give the same graph. */
class GraphBuilder {
  private readonly nodes = new Map<string, GraphNode>();
  /** By their two ends. */
  private readonly edges = new Map<string, GraphEdge[]>();

  addNode(named: Named, source: Citation): void {
    const node = this.nodes.get(named.id) ?? { ...named, degree: 0, sources: [] };
    this.nodes.set(node.id, node);
    if (named.url) node.url ??= named.url;
    const isOwnSource = node.kind === "memory" || node.kind === "message";
    if (!isOwnSource || node.id === `${source.type}:${source.ref}`) cite(node, source);
  }

  addEdge(from: Named, relation: string, to: Named, source: Citation, foundBy: Source): void {
    if (from.id === to.id) return;
    this.addNode(from, source);
    this.addNode(to, source);
    const ends = `${from.id}\n${to.id}`;
    const parallel = this.edges.get(ends) ?? [];
    this.edges.set(ends, parallel);
    const known = parallel.find((edge) => edge.relation === relation);
    if (known) cite(known, source);
    else
      parallel.push({ from: from.id, to: to.id, relation, sources: [source], found_by: foundBy });
  }

  build(): Graph {
    const edges = [...this.edges.values()].flatMap(dropVaguer);
    const edgesAt = new Map([...this.nodes.keys()].map((id): [string, GraphEdge[]] => [id, []]));
    for (const edge of edges.toSorted((a, b) => rankOf(b) - rankOf(a))) {
      edgesAt.get(edge.from)?.push(edge);
      edgesAt.get(edge.to)?.push(edge);
    }
    const nodes = [...this.nodes.values()];
    for (const node of nodes) node.degree = edgesAt.get(node.id)?.length ?? 0;
    nodes.sort((a, b) => b.degree - a.degree);
    return { nodes: new Map(nodes.map((node) => [node.id, node])), edges, edgesAt };
  }
}

/** A source's statements come together, so only the latest citation can be the same. */
function cite({ sources }: { sources: Citation[] }, source: Citation): void {
  if (sources.length < MAX_SOURCES && sources.at(-1) !== source) sources.push(source);
}

function dropVaguer(parallel: readonly GraphEdge[]): GraphEdge[] {
  const best = Math.max(...parallel.map(rankOf));
  return parallel.filter((edge) => rankOf(edge) === best);
}

function rankOf({ relation }: GraphEdge): number {
  return VAGUE.includes(relation) ? VAGUE.indexOf(relation) : VAGUE.length;
}
