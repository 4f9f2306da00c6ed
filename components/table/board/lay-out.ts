import { arrange, type Place, rimAt } from "./arrangements";
import { type Box, overlaps } from "./box";

export interface Layout {
  readonly surface: Box;
  readonly goal: Box;
  readonly places: readonly Place[];
  /** This far from the goal's edge there is always a way round it. */
  readonly lane: number;
  /** How far everything reaches above the table's middle, and below it. */
  readonly above: number;
  readonly below: number;
}

interface Room {
  readonly width: number;
  readonly seats: number;
  readonly goalHeight: number;
  /** Until someone speaks, no room is kept for bubbles. */
  readonly hasBubbles: boolean;
}

/** Narrower than any phone. It is what a board is laid out for until it has been measured. */
const LEAST_WIDTH = 260;

/** Deepens the table until the goal fits on it, clear of every seat. */
export function layOut({ width, seats, goalHeight, hasBubbles }: Room): Layout {
  const { radiusX, leastRadiusY, goalWidth, clearance, placesAt } = arrange(
    Math.max(width, LEAST_WIDTH),
    seats,
  );
  const goal = { x: 0, y: 0, width: goalWidth, height: goalHeight };

  let radiusY = Math.max(leastRadiusY, goalHeight / 2 / rimAt(goalWidth / 2 / radiusX) + 12);
  while (placesAt(radiusY).some(({ seat }) => overlaps(seat, goal, clearance))) radiusY += 2;

  const surface = { x: 0, y: 0, width: 2 * radiusX, height: 2 * radiusY };
  const places = placesAt(radiusY);
  const boxes = places.flatMap(({ seat, bubble }) =>
    hasBubbles && bubble ? [seat, bubble] : seat,
  );
  return {
    surface,
    goal,
    places,
    lane: 0.6 * clearance,
    above: Math.max(radiusY, ...boxes.map(({ y, height }) => height / 2 - y)),
    below: Math.max(radiusY, ...boxes.map(({ y, height }) => height / 2 + y)),
  };
}
