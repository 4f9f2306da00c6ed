import { listOf } from "@/lib/platform/text/list-of";
import type { Count, Plan } from "../schemas/table";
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
  { withRunnerUp = false } = {},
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
  const runnerUp = withRunnerUp && kept.length === 1 ? findRunnerUp(kept, choices, seats) : [];
  kept.push(...runnerUp);
  return kept.map((candidate, index) => ({
    id: IDS.charAt(index),
    ...weigh(candidate, kept),
    ...(runnerUp.includes(candidate) && { label: "Another way" }),
    ...spellOut(candidate, needs, seats),
  }));
}

/** So that people have a choice even where one split wins on every count. */
function findRunnerUp(
  winners: readonly Candidate[],
  choices: Choices,
  seats: readonly string[],
): Candidate[] {
  return winners
    .flatMap(({ split }) => [...neighbours(split, choices)])
    .map((split) => ({ split, score: scoreOf(split, seats) }))
    .sort((a, b) => compareScores("most_even", a.score, b.score))
    .slice(0, 1);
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

/** Plans are made inside a transaction, so the work has a bound. */
const MOST_SPLITS_TRIED = 20_000;

type Choices = readonly (readonly Bid[])[];

/** The best split on one count: exactly where all can be tried, else as far as a search gets. */
function findSplit(count: Count, offers: Choices, seats: readonly string[]): Split {
  const choices = offers.map((bids) => contenders(count, bids));
  const size = choices.reduce((product, bids) => product * bids.length, 1);
  return size <= MOST_SPLITS_TRIED ? tryAll(count, choices, seats) : climb(count, choices, seats);
}

/** Time and fit add up need by need, so on them only each need's cheapest offers can win. */
function contenders(count: Count, bids: readonly Bid[]): readonly Bid[] {
  if (count === "most_even") return bids;
  const cost = (bid: Bid): number => (count === "least_time" ? bid.minutes : STRAIN[bid.effort]);
  const least = Math.min(...bids.map(cost));
  return bids.filter((bid) => cost(bid) === least);
}

function tryAll(count: Count, choices: Choices, seats: readonly string[]): Split {
  const splits = choices.reduce<Split[]>(
    (starts, bids) => starts.flatMap((start) => bids.map((bid) => [...start, bid])),
    [[]],
  );
  return splits
    .map((split) => ({ split, score: scoreOf(split, seats) }))
    .reduce((best, next) => (compareScores(count, next.score, best.score) < 0 ? next : best)).split;
}

function climb(count: Count, choices: Choices, seats: readonly string[]): Split {
  let split = fillLeastBusy(choices);
  let score = scoreOf(split, seats);
  let tried = 0;
  for (let hasImproved = true; hasImproved && tried < MOST_SPLITS_TRIED;) {
    hasImproved = false;
    for (const next of neighbours(split, choices)) {
      tried += 1;
      const nextScore = scoreOf(next, seats);
      if (compareScores(count, nextScore, score) >= 0) continue;
      [split, score, hasImproved] = [next, nextScore, true];
    }
  }
  return split;
}

/** The needs with the fewest takers go first, each to the seat that it leaves least busy. */
function fillLeastBusy(choices: Choices): Split {
  const loads = new Map<string, number>();
  const loadWith = (bid: Bid): number => (loads.get(bid.seat) ?? 0) + bid.minutes;
  const taken = new Set<Bid>();
  for (const bids of choices.toSorted((a, b) => a.length - b.length)) {
    const bid = bids.reduce((best, next) => (loadWith(next) < loadWith(best) ? next : best));
    loads.set(bid.seat, loadWith(bid));
    taken.add(bid);
  }
  return choices.flat().filter((bid) => taken.has(bid));
}

/** One need moves to another seat, which may hand one of its own back. */
function* neighbours(split: Split, choices: Choices): Generator<Split> {
  for (const [index, held] of split.entries()) {
    for (const bid of choices[index] ?? []) {
      if (bid === held) continue;
      const moved = split.with(index, bid);
      yield moved;
      for (const [other, theirs] of split.entries()) {
        const back = theirs.seat === bid.seat && choices[other]?.find((b) => b.seat === held.seat);
        if (back) yield moved.with(other, back);
      }
    }
  }
}
