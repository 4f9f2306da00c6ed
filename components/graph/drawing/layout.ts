import {
  forceCollide,
  forceLink,
  forceManyBody,
  forceSimulation,
  forceX,
  forceY,
  type Simulation,
} from "d3-force";
import type { GraphEdge, GraphNode } from "@/lib/modules/graph/contract";

export interface Dot {
  readonly node: GraphNode;
  readonly radius: number;
  x: number;
  y: number;
}

export interface Line {
  readonly edge: GraphEdge;
  readonly source: Dot;
  readonly target: Dot;
}

export interface Layout {
  /** The best connected first. */
  readonly dots: readonly Dot[];
  readonly lines: readonly Line[];
  readonly simulation: Simulation<Dot, undefined>;
}

const MANY_NODES = 600;

/** Nodes that `earlier` had start where they were, so that an edit does not reshuffle the picture. */
export function startLayout(
  nodes: readonly GraphNode[],
  edges: readonly GraphEdge[],
  earlier: readonly Dot[],
): Layout {
  const known = new Map(earlier.map((dot) => [dot.node.id, dot]));
  const dots = nodes
    .toSorted((a, b) => b.degree - a.degree)
    .map((node): Dot => {
      const { x = NaN, y = NaN } = known.get(node.id) ?? {};
      return { node, radius: Math.min(3 + Math.sqrt(node.degree) * 1.4, 18), x, y };
    });
  const byId = new Map(dots.map((dot) => [dot.node.id, dot]));
  const lines = edges.flatMap((edge) => {
    const [source, target] = [byId.get(edge.from), byId.get(edge.to)];
    return source && target ? { edge, source, target } : [];
  });

  const isLarge = dots.length > MANY_NODES;
  const newShare = dots.filter(({ x }) => Number.isNaN(x)).length / dots.length;
  const hasShrunk = dots.length < earlier.length / 2;
  const simulation = forceSimulation(dots)
    .force("link", forceLink<Dot, Line>(lines).distance(55))
    .force(
      "charge",
      forceManyBody()
        .strength(-150)
        .theta(isLarge ? 1.4 : 0.9),
    )
    .force("collide", isLarge ? null : forceCollide<Dot>(({ radius }) => radius + 9))
    .force("x", forceX().strength(0.05))
    .force("y", forceY().strength(0.09))
    .alpha(hasShrunk ? 1 : Math.min(1, 0.05 + 3 * newShare))
    .alphaMin(0.01)
    .alphaDecay(isLarge ? 0.05 : 0.02)
    .stop();
  return { dots, lines, simulation };
}

/** Works for about one frame, and says whether the layout has come to rest. */
export function advanceLayout({ simulation }: Layout, budgetMs: number): boolean {
  const isAtRest = (): boolean => simulation.alpha() < simulation.alphaMin();
  const endsAt = performance.now() + budgetMs;
  while (!isAtRest() && performance.now() < endsAt) simulation.tick();
  return isAtRest();
}
