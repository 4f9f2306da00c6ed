/** Measured from the middle of the table. */
export interface Point {
  readonly x: number;
  readonly y: number;
}

/** Placed by its own middle. */
export interface Box extends Point {
  readonly width: number;
  readonly height: number;
}

export function overlaps(a: Box, b: Box, margin = 0): boolean {
  return (
    Math.abs(a.x - b.x) < (a.width + b.width) / 2 + margin &&
    Math.abs(a.y - b.y) < (a.height + b.height) / 2 + margin
  );
}

/** Where a line from the box's middle to `target` leaves it. */
export function exitOf(box: Box, target: Point): Point {
  const [dx, dy] = [target.x - box.x, target.y - box.y];
  const share = Math.min(box.width / 2 / Math.abs(dx), box.height / 2 / Math.abs(dy));
  return { x: box.x + dx * share, y: box.y + dy * share };
}

export function styleOf({ x, y, width, height }: Box): Record<string, number> {
  return { left: x - width / 2, top: y - height / 2, width, height };
}
