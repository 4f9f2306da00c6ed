import dagre from "@dagrejs/dagre";
import { isOpen, type Task } from "@/lib/modules/plan/contract";

export const NODE = { width: 164, height: 54 };

/** More than this cannot be read, and takes long to lay out. */
const MOST_TASKS = 60;
const MOST_ARROWS = 150;

/** From the task that comes first to the one that waits on it. */
export type Arrow = readonly [from: string, to: string];

interface Point {
  readonly x: number;
  readonly y: number;
}

export interface MapLayout {
  readonly width: number;
  readonly height: number;
  /** The centre of each task, by uid. */
  readonly places: ReadonlyMap<string, Point>;
  readonly paths: readonly { readonly arrow: Arrow; readonly path: string }[];
}

/** The arrows into open tasks. Of too many, those that are nearest to being worked on. */
export function chooseArrows(
  tasks: readonly Task[],
  byUid: ReadonlyMap<string, Task>,
): { arrows: Arrow[]; leftOut: number } {
  const waiting = tasks.filter((task) => isOpen(task) && task.after.length > 0);
  const isNear = ({ waiting_on }: Task): boolean =>
    waiting_on.every((uid) => byUid.get(uid)?.state !== "waiting");

  const arrows: Arrow[] = [];
  const drawn = new Set<string>();
  let leftOut = 0;
  for (const task of [...waiting.filter(isNear), ...waiting.filter((each) => !isNear(each))]) {
    if (drawn.size >= MOST_TASKS || arrows.length >= MOST_ARROWS) {
      leftOut++;
      continue;
    }
    // What is finished is drawn only where little else leads to the task.
    const earlier =
      task.after.length > 3
        ? task.after.filter((uid) => task.waiting_on.includes(uid))
        : task.after;
    for (const uid of earlier.slice(0, MOST_TASKS)) {
      arrows.push([uid, task.uid]);
      drawn.add(uid).add(task.uid);
    }
  }
  // The same arrows keep their places when tasks change their state or their order.
  return { arrows: arrows.sort(), leftOut };
}

export function layOutMap(arrows: readonly Arrow[]): MapLayout {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: "LR", nodesep: 14, edgesep: 8, ranksep: 36, marginx: 4, marginy: 4 });
  for (const uid of arrows.flat()) graph.setNode(uid, { ...NODE });
  for (const [from, to] of arrows) if (from !== to) graph.setEdge(from, to, {});
  dagre.layout(graph);

  const places = new Map<string, Point>(graph.nodes().map((uid) => [uid, graph.node(uid)]));
  const paths = graph.edges().map(({ v, w }) => {
    const [from, to]: [Point, Point] = [graph.node(v), graph.node(w)];
    const bends: Point[] = graph.edge(v, w).points.slice(1, -1);
    const points = [
      { x: from.x + NODE.width / 2, y: from.y },
      // An arrow that passes a column runs level beside its tasks.
      ...bends
        .filter((_, index) => index % 2 === 1 && from.x < to.x)
        .flatMap(({ x, y }) => [-1, 1].map((side) => ({ x: x + (side * NODE.width) / 2, y }))),
      { x: to.x - NODE.width / 2 - 1, y: to.y },
    ];
    return { arrow: [v, w] as const, path: curveThrough(points) };
  });
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, places, paths };
}

function curveThrough(points: readonly Point[]): string {
  return points
    .map(({ x, y }, index) => {
      const last = points[index - 1];
      if (!last) return `M${x},${y}`;
      const middle = (last.x + x) / 2;
      return `C${middle},${last.y} ${middle},${y} ${x},${y}`;
    })
    .join("");
}
