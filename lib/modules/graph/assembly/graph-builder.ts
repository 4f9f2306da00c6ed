import type { Source } from "@/lib/modules/llm/contract";
import { inTurns } from "@/lib/platform/turns";
import type { Citation, GraphEdge, GraphNode } from "../graph";
import type { Graph } from "../walk-graph";
import type { Named } from "./resolve-target";

/** A statement whose ends are known. */
export interface Link {
  readonly from: Named;
  readonly relation: string;
  readonly to: Named;
  readonly foundBy: Source;
  /** The same for all links from the one node to the other. */
  readonly ends: string;
}

const MAX_SOURCES = 10;

/** Relations that say little, the least first. One that says more between the same nodes replaces them. */
const VAGUE = ["mentions", "cites", "links_to"];

export function linkOf(from: Named, relation: string, to: Named, foundBy: Source): Link {
  return { from, relation, to, foundBy, ends: `${from.id}\n${to.id}` };
}

/** Gathers nodes and edges. The same calls in the same order give the same graph. */
export class GraphBuilder {
  private readonly nodes = new Map<string, GraphNode>();
  /** By their two ends. */
  private readonly edges = new Map<string, GraphEdge[]>();

  /** All that one source states, with the node of the source itself. */
  add(own: Named, links: readonly Link[], source: Citation): void {
    cite(this.nodeFor(own), source);

    for (const { from, relation, to, foundBy, ends } of links) {
      if (from.id === to.id) continue;
      this.addEnd(from, source);
      this.addEnd(to, source);

      const parallel = this.edges.get(ends);
      const known = parallel?.find((edge) => edge.relation === relation);
      if (known) {
        cite(known, source);
        continue;
      }

      const edge = { from: from.id, to: to.id, relation, sources: [source], found_by: foundBy };
      if (parallel) parallel.push(edge);
      else this.edges.set(ends, [edge]);
    }
  }

  async build(): Promise<Graph> {
    const edges: GraphEdge[] = [];
    const byRank = Array.from({ length: VAGUE.length + 1 }, (): GraphEdge[] => []);
    await inTurns(this.edges.values(), (parallel) => {
      for (const edge of dropVaguer(parallel)) {
        edges.push(edge);
        byRank[rankOf(edge)]?.push(edge);
      }
    });

    const edgesAt = new Map([...this.nodes.keys()].map((id): [string, GraphEdge[]] => [id, []]));
    for (const ofRank of byRank.toReversed()) {
      await inTurns(ofRank, (edge) => {
        edgesAt.get(edge.from)?.push(edge);
        edgesAt.get(edge.to)?.push(edge);
      });
    }

    const nodes = [...this.nodes.values()];
    for (const node of nodes) node.degree = edgesAt.get(node.id)?.length ?? 0;
    nodes.sort((a, b) => b.degree - a.degree);
    return { nodes: new Map(nodes.map((node) => [node.id, node])), edges, edgesAt };
  }

  /** A memory or a message is found in itself alone. */
  private addEnd(named: Named, source: Citation): void {
    const node = this.nodeFor(named);
    if (named.url) node.url ??= named.url;
    if (node.kind !== "memory" && node.kind !== "message") cite(node, source);
  }

  private nodeFor(named: Named): GraphNode {
    let node = this.nodes.get(named.id);
    if (!node) this.nodes.set(named.id, (node = { ...named, degree: 0, sources: [] }));
    return node;
  }
}

/** A source's statements come together, so only the latest citation can be the same. */
function cite({ sources }: { sources: Citation[] }, source: Citation): void {
  if (sources.length < MAX_SOURCES && sources.at(-1) !== source) sources.push(source);
}

function dropVaguer(parallel: readonly GraphEdge[]): readonly GraphEdge[] {
  if (parallel.length === 1) return parallel;
  const best = Math.max(...parallel.map(rankOf));
  return parallel.filter((edge) => rankOf(edge) === best);
}

function rankOf({ relation }: GraphEdge): number {
  return VAGUE.includes(relation) ? VAGUE.indexOf(relation) : VAGUE.length;
}
