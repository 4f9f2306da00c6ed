import fc from "fast-check";
import { expect, test } from "vitest";
import { LIMITS } from "@/lib/platform/config/limits";
import { type Box, overlaps, type Point } from "./box";
import { layOut } from "./lay-out";
import { traceBeam } from "./trace-beam";

const rooms = fc.record({
  width: fc.integer({ min: 280, max: 1000 }),
  seats: fc.integer({ min: 0, max: LIMITS.seats }),
  goalHeight: fc.integer({ min: 40, max: 500 }),
  hasBubbles: fc.constant(true),
});

/** Here a gentle bow towards the goal would cut across its corner. */
const PHONE_OF_FOUR = { width: 320, seats: 4, goalHeight: 214, hasBubbles: true as const };

const spotAt = ({ x, y }: Point) => ({ x, y, width: 0, height: 0 });

const touches = (box: Box, point: Point) =>
  overlaps(box, spotAt(point), 0.01) && !overlaps(box, spotAt(point), -0.01);

test("no seat, bubble or goal overlaps another or leaves the board, at any size", () => {
  const property = fc.property(rooms, (room) => {
    const { goal, places, above, below } = layOut(room);
    const boxes = [goal, ...places.flatMap(({ seat, bubble }) => (bubble ? [seat, bubble] : seat))];

    expect(places).toHaveLength(room.seats);
    for (const [index, box] of boxes.entries()) {
      expect(boxes.slice(0, index).filter((other) => overlaps(box, other))).toEqual([]);
      expect(Math.abs(box.x) + box.width / 2).toBeLessThan(room.width / 2 + 0.01);
      expect(box.y - box.height / 2).toBeGreaterThan(-above - 0.01);
      expect(box.y + box.height / 2).toBeLessThan(below + 0.01);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test("a beam runs from its speaker's edge to the edge of what it is for, and never under the goal", () => {
  const property = fc.property(rooms, fc.nat(), fc.nat(), (room, speaker, hearer) => {
    const { goal, places, lane } = layOut(room);
    const seats = places.map(({ seat }) => seat);
    const from = seats[speaker % seats.length];
    const to = seats[hearer % (seats.length + 1)] ?? goal;
    if (!from || from === to) return fc.pre(false);

    const beam = traceBeam(from, to, { goal, seats, lane });
    expect([touches(from, beam[0]!), touches(to, beam.at(-1)!)]).toEqual([true, true]);
    expect(beam.filter((point) => overlaps(goal, spotAt(point), -0.01))).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 100, examples: [[PHONE_OF_FOUR, 0, 4]] });
});
