import { type Box, exitOf, overlaps, type Point } from "./box";

/** Close enough together to be drawn as a curve. */
export type Beam = readonly Point[];

/** As shares of the beam's length, gentlest first. Positive is towards the table's middle. */
const BOWS = [0.12, -0.12, 0.3, -0.3, 0.5];
/** How early a beam begins to turn a corner, in lanes, widest first. */
const TURNS = [5, 3, 1];
const SHARES = Array.from({ length: 25 }, (_, index) => index / 24);

interface Surroundings {
  readonly goal: Box;
  readonly seats: readonly Box[];
  /** How far from the goal's edge a beam goes round it. */
  readonly lane: number;
}

/** From edge to edge: in one bow if that is clear, or else round the goal's corners. */
export function traceBeam(from: Box, to: Box, { goal, seats, lane }: Surroundings): Beam {
  const bows = BOWS.map((bow) => bendOf(from, to, bow))
    .filter((bend) => !crosses([bend], from) && !crosses([bend], to))
    .map((bend) => curve(exitOf(from, bend), bend, exitOf(to, bend)));
  const [start, end] = [exitOf(from, to), exitOf(to, from)];
  const straight = SHARES.map((share) => between(start, end, share));
  const direct = [...bows, straight];

  const avoids = (boxes: readonly Box[]) => (beam: Beam) =>
    boxes.every((box) => !crosses(beam, box, box === from || box === to ? -0.001 : 1));
  const clear = direct.find(avoids([goal, ...seats]));
  if (clear || to === goal) return clear ?? straight;

  const round = detours(from, to, goal, lane);
  return (
    round.find(avoids([goal, ...seats])) ?? [...direct, ...round].find(avoids([goal])) ?? straight
  );
}

function crosses(beam: Beam, box: Box, margin = 1): boolean {
  return beam.some(({ x, y }) => overlaps(box, { x, y, width: 0, height: 0 }, margin));
}

function bendOf(from: Box, to: Box, bow: number): Point {
  const middle = between(from, to, 0.5);
  const normal = { x: from.y - to.y, y: to.x - from.x };
  const inward = normal.x * middle.x + normal.y * middle.y > 0.01 ? -bow : bow;
  return { x: middle.x + normal.x * inward, y: middle.y + normal.y * inward };
}

/** Every way past one corner, or past two that are neighbours, the shortest first. */
function detours(from: Box, to: Box, goal: Box, lane: number): Beam[] {
  const [x, y] = [goal.width / 2 + lane, goal.height / 2 + lane];
  const corners = [-x, x].flatMap((x) => [-y, y].map((y) => ({ x, y })));
  const wayPast = (first: Point, last: Point): Point[] => {
    const [start, end] = [exitOf(from, first), exitOf(to, last)];
    return first === last ? [start, first, end] : [start, first, last, end];
  };
  const ways = corners
    .flatMap((a) => corners.filter((b) => a.x === b.x || a.y === b.y).map((b) => wayPast(a, b)))
    .sort((a, b) => lengthOf(a) - lengthOf(b));
  return ways.flatMap((way) => TURNS.map((turn) => roundCorners(way, turn * lane)));
}

function roundCorners(way: readonly Point[], reach: number): Point[] {
  const towards = (corner: Point, other: Point): Point =>
    between(corner, other, Math.min(0.5, reach / lengthOf([corner, other])));
  return way.flatMap((point, index) => {
    const [before, after] = [way[index - 1], way[index + 1]];
    if (!after) return [point];
    const [leave, arrive] = [towards(point, after), towards(after, point)];
    const turn = before ? curve(towards(point, before), point, leave) : [point];
    return [...turn, ...SHARES.map((share) => between(leave, arrive, share))];
  });
}

function curve(start: Point, bend: Point, end: Point): Point[] {
  return SHARES.map((share) =>
    between(between(start, bend, share), between(bend, end, share), share),
  );
}

function between(a: Point, b: Point, share: number): Point {
  return { x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share };
}

function lengthOf(beam: Beam): number {
  return beam.reduce((sum, { x, y }, index) => {
    const before = beam[index - 1] ?? { x, y };
    return sum + Math.hypot(x - before.x, y - before.y);
  }, 0);
}
