import type { Box } from "./box";

/** Which side of the table a seat is on. Its bubble lies further out on the same side. */
export type Side = "top" | "right" | "bottom" | "left";

export interface Place {
  readonly side: Side;
  readonly seat: Box;
  /** The most room that its bubble may take. Absent where the screen has none to give. */
  readonly bubble?: Box;
}

/** A way to seat everyone, clockwise, at a table whose depth is still to be chosen. */
export interface Arrangement {
  readonly radiusX: number;
  readonly leastRadiusY: number;
  readonly goalWidth: number;
  /** Kept clear between the goal and any seat, for the beams. */
  readonly clearance: number;
  readonly placesAt: (radiusY: number) => Place[];
}

const GAP = 10;
const LEAST_COLUMN = 160;
const MOST_COLUMNS = 4;

export function arrange(width: number, count: number): Arrangement {
  const columns = Math.min(MOST_COLUMNS, Math.max(1, Math.floor(width / LEAST_COLUMN)));
  return count <= 2 * columns ? across(width, count) : along(width, count);
}

/** How far out the rim is on one axis, at a share of the radius on the other. */
export function rimAt(share: number): number {
  return Math.sqrt(1 - share ** 2);
}

/** A wide table for a few seats. Each has a column to itself, above the table or below it. */
function across(width: number, count: number): Arrangement {
  const radiusX = Math.min(width / 2, 400);
  const span = Math.min(width, 2.1 * radiusX);
  const [seatHeight, bubbleHeight] = [48, 108];

  const row = (side: Side, length: number, radiusY: number): Place[] =>
    Array.from({ length }, (_, index) => {
      const outward = side === "top" ? -1 : 1;
      const column = span / length;
      const x = outward * (span / 2 - (index + 0.5) * column);
      const y = outward * radiusY * rimAt(x / radiusX);
      const bubbleY = y + outward * (seatHeight / 2 + GAP + bubbleHeight / 2);
      return {
        side,
        seat: { x, y, width: Math.min(column - 2 * GAP, 184), height: seatHeight },
        bubble: { x, y: bubbleY, width: Math.min(column - GAP, 400), height: bubbleHeight },
      };
    });

  const above = Math.ceil(count / 2);
  return {
    radiusX,
    leastRadiusY: Math.max(150, radiusX / 2.2),
    goalWidth: Math.min(width * 0.7, 380),
    clearance: 36,
    placesAt: (radiusY) => [
      ...row("top", above, radiusY),
      ...row("bottom", count - above, radiusY),
    ],
  };
}

/** A long table for many. Each seat has a row to itself, to the left or to the right. */
function along(width: number, count: number): Arrangement {
  const hasBubbles = width >= 720;
  const seat = { width: hasBubbles ? 92 : 76, height: 68 };
  const [bubbleWidth, bubbleHeight] = hasBubbles ? [172, 90] : [0, 0];
  const radiusX = Math.min((width - seat.width) / 2 - (hasBubbles ? bubbleWidth + GAP : 0), 260);
  const lastShare = 0.82;

  const row = (side: Side, length: number, radiusY: number): Place[] =>
    Array.from({ length }, (_, index) => {
      const outward = side === "left" ? -1 : 1;
      const share = length === 1 ? 0 : outward * lastShare * ((2 * index) / (length - 1) - 1);
      const [reach, y] = [radiusX * rimAt(share), radiusY * share];
      const room = width / 2 - reach - seat.width / 2 - GAP;
      const bubble = { x: (outward * (width - room)) / 2, y, width: room, height: bubbleHeight };
      return { side, seat: { ...seat, x: outward * reach, y }, ...(hasBubbles && { bubble }) };
    });

  const onRight = Math.ceil(count / 2);
  const rowHeight = Math.max(seat.height, bubbleHeight) + GAP;
  const clearance = hasBubbles ? 30 : 16;
  return {
    radiusX,
    leastRadiusY: ((onRight - 1) * rowHeight) / 2 / lastShare,
    goalWidth: 2 * (radiusX - clearance) - seat.width - 2 * GAP,
    clearance,
    placesAt: (radiusY) => [
      ...row("right", onRight, radiusY),
      ...row("left", count - onRight, radiusY),
    ],
  };
}
