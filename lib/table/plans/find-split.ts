import type { Count } from "../schemas/table";
import { type Bid, compareScores, scoreOf, type Split, STRAIN } from "./score";

/** Plans are made inside a transaction, so the work has a bound. */
const MOST_SPLITS_TRIED = 20_000;

type Choices = readonly (readonly Bid[])[];

/** The best split on one count: exactly where all can be tried, else as far as a search gets. */
export function findSplit(count: Count, offers: Choices, seats: readonly string[]): Split {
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
