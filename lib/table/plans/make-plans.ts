import { listOf } from "@/lib/text/list-of";
import type { Count, Plan } from "../schemas/table";
import { findSplit } from "./find-split";
import { type Bid, compareScores, COUNTS, type Score, scoreOf, type Split, STRAIN } from "./score";

const IDS = "ABC";

const LABELS: Readonly<Record<Count, string>> = {
  best_fit: "best fit",
  least_time: "least time",
  most_even: "most even load",
};

interface Candidate {
  readonly split: Split;
  readonly score: Score;
}

/** Up to three splits, each the best on some count. None if nobody has offered on anything. */
export function makePlans(
  needs: readonly string[],
  offers: readonly Bid[],
  seats: readonly string[],
): Plan[] {
  const choices = needs
    .map((need) => offers.filter((bid) => bid.need === need && seats.includes(bid.seat)))
    .filter((bids) => bids.length > 0);
  if (choices.length === 0) return [];

  const found = COUNTS.map((count) => findSplit(count, choices, seats)).map((split) => ({
    split,
    score: scoreOf(split, seats),
  }));
  // A search for one count may happen on a better answer to another.
  const winners = COUNTS.map((count) =>
    found.reduce((best, next) => (compareScores(count, next.score, best.score) < 0 ? next : best)),
  );
  const kept = [...new Set(winners)];
  return kept.map((candidate, index) => ({
    id: IDS.charAt(index),
    ...weigh(candidate, kept),
    ...spellOut(candidate, needs, seats),
  }));
}

function weigh(
  own: Candidate,
  all: readonly Candidate[],
): Pick<Plan, "label" | "best_at" | "gives_up"> {
  const leader = (count: Count): Candidate =>
    all.reduce((best, next) => (next.score[count] < best.score[count] ? next : best), own);
  const bestAt = COUNTS.filter((count) => leader(count) === own);
  const shortfalls = COUNTS.filter((count) => !bestAt.includes(count)).map((count) => {
    const better = leader(count);
    return `${describeShortfall(count, own, better)} than plan ${IDS.charAt(all.indexOf(better))}`;
  });
  const label = bestAt.map((count) => LABELS[count]).join(", ");
  return {
    label: label.charAt(0).toUpperCase() + label.slice(1),
    best_at: bestAt,
    gives_up:
      shortfalls.length > 0
        ? `It ${shortfalls.join(", and ")}.`
        : "It gives up nothing: no other plan does better on any count.",
  };
}

function describeShortfall(count: Count, own: Candidate, better: Candidate): string {
  const gap = inMinutes(own.score[count] - better.score[count]);
  switch (count) {
    case "best_fit":
      return `gives ${listOf(harderPressed(own.split, better.split))} harder work`;
    case "least_time":
      return `takes ${gap} more, over all seats,`;
    case "most_even":
      return `leaves ${gap} more between the busiest seat and the least busy`;
  }
}

/** The seats whose work is harder in `split` than in `other`. */
function harderPressed(split: Split, other: Split): string[] {
  const strainOn = (seat: string, bids: Split): number =>
    bids.reduce((sum, bid) => sum + (bid.seat === seat ? STRAIN[bid.effort] : 0), 0);
  const seats = new Set(split.map((bid) => bid.seat));
  return [...seats].filter((seat) => strainOn(seat, split) > strainOn(seat, other));
}

function spellOut(
  { split, score }: Candidate,
  needs: readonly string[],
  seats: readonly string[],
): Omit<Plan, "id" | "label" | "best_at" | "gives_up"> {
  return {
    assignments: Object.fromEntries(split.map((bid) => [bid.need, bid.seat])),
    uncovered: needs.filter((need) => split.every((bid) => bid.need !== need)),
    loads: seats.map((seat) => {
      const own = split.filter((bid) => bid.seat === seat);
      const minutes = own.reduce((sum, bid) => sum + bid.minutes, 0);
      return { seat, minutes, needs: own.map((bid) => bid.need) };
    }),
    total_minutes: score.least_time,
    spread_minutes: score.most_even,
    strain: score.best_fit,
  };
}

function inMinutes(count: number): string {
  return count === 1 ? "1 minute" : `${count} minutes`;
}
