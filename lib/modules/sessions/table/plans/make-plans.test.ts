import fc from "fast-check";
import { expect, test } from "vitest";
import { makePlans } from "./make-plans";
import type { Bid } from "./score";
import { findSharedSlots } from "./time";

const SEATS = ["cook", "host", "guest"];
const NEEDS = ["food", "place", "constructor", "2025"];

const offers = fc.uniqueArray(
  fc.record({
    seat: fc.constantFrom(...SEATS),
    need: fc.constantFrom(...NEEDS),
    minutes: fc.integer({ min: 0, max: 6 }).map((tens) => tens * 10),
    effort: fc.constantFrom("low" as const, "medium" as const, "high" as const),
  }),
  { selector: (bid) => `${bid.seat} ${bid.need}`, minLength: 1, maxLength: 12, size: "max" },
);

function countsOfEverySplit(bids: Bid[]) {
  return NEEDS.map((need) => bids.filter((bid) => bid.need === need))
    .filter((own) => own.length > 0)
    .reduce<Bid[][]>((all, own) => all.flatMap((split) => own.map((bid) => [...split, bid])), [[]])
    .map((split) => {
      const minutes = (some: Bid[]) => some.reduce((sum, bid) => sum + bid.minutes, 0);
      const loads = SEATS.map((seat) => minutes(split.filter((bid) => bid.seat === seat)));
      const strain = split.reduce((sum, b) => sum + ["low", "medium", "high"].indexOf(b.effort), 0);
      return [minutes(split), Math.max(...loads) - Math.min(...loads), strain];
    });
}

test("no split beats a plan, each count has its best plan, and only offers are used", () => {
  const property = fc.property(offers, (bids) => {
    const plans = makePlans(NEEDS, bids, SEATS);
    const all = countsOfEverySplit(bids);
    const counts = plans.map((plan) => [plan.total_minutes, plan.spread_minutes, plan.strain]);

    for (const own of counts) {
      const beats = (other: number[]) =>
        other.every((n, i) => n <= own[i]!) && `${other}` !== `${own}`;
      expect(all.filter(beats)).toEqual([]);
    }
    for (const i of [0, 1, 2]) {
      expect(Math.min(...counts.map((c) => c[i]!))).toBe(Math.min(...all.map((c) => c[i]!)));
    }
    expect(new Set(counts.map(String)).size).toBe(plans.length);
    for (const { assignments, uncovered } of plans) {
      expect(uncovered).toEqual(NEEDS.filter((need) => bids.every((bid) => bid.need !== need)));
      for (const [need, seat] of Object.entries(assignments)) {
        expect(bids).toContainEqual(expect.objectContaining({ need, seat }));
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("each plan says what it gives up", () => {
  const bids: Bid[] = [
    { seat: "cook", need: "food", minutes: 30, effort: "low" },
    { seat: "cook", need: "place", minutes: 30, effort: "low" },
    { seat: "host", need: "place", minutes: 40, effort: "high" },
  ];

  expect(makePlans(["food", "place"], bids, ["cook", "host"])).toMatchObject([
    {
      id: "A",
      label: "Best fit, least time",
      gives_up:
        "It leaves 50 minutes more between the busiest seat and the least busy than plan B.",
    },
    {
      id: "B",
      gives_up:
        "It gives host harder work than plan A, and takes 10 minutes more, over all seats, than plan A.",
    },
  ]);
});

test("a Table too large to try every split still gets an even one", () => {
  const names = (prefix: string) => Array.from({ length: 32 }, (_, index) => `${prefix}${index}`);
  const bids = names("need").flatMap((need) =>
    names("seat").map((seat, rank): Bid => ({ need, seat, minutes: 30 + rank, effort: "low" })),
  );
  const plans = makePlans(names("need"), bids, names("seat"));

  expect(plans.map((plan) => [plan.total_minutes, plan.spread_minutes])).toEqual([
    [960, 960],
    [1456, 31],
  ]);
});

test("only the slots that every answer shares are published, and never one person's alone", () => {
  const slots = ["Fri", "Sat", "Sun"];

  expect(findSharedSlots(slots, [{ slots }, { slots: ["Sun", "Sat"] }, {}])).toEqual([
    "Sat",
    "Sun",
  ]);
  expect(findSharedSlots(slots, [{ slots: ["Fri"] }, {}])).toEqual([]);
});
