import type { Effort } from "../schemas/need";
import type { Count, NeedOffer } from "../schemas/table";

export const STRAIN: Readonly<Record<Effort, number>> = { low: 0, medium: 1, high: 2 };

export type Bid = Omit<NeedOffer, "at">;

/** One offer for each need that has any. */
export type Split = readonly Bid[];

/** Less is better on every count. */
export type Score = Readonly<Record<Count, number>>;

export const COUNTS: readonly Count[] = ["best_fit", "least_time", "most_even"];

export function scoreOf(split: Split, seats: readonly string[]): Score {
  const loads = new Map(seats.map((seat) => [seat, 0]));
  let minutes = 0;
  let strain = 0;
  for (const bid of split) {
    loads.set(bid.seat, (loads.get(bid.seat) ?? 0) + bid.minutes);
    minutes += bid.minutes;
    strain += STRAIN[bid.effort];
  }
  const spread = Math.max(...loads.values()) - Math.min(...loads.values());
  return { least_time: minutes, most_even: spread, best_fit: strain };
}

/** By `first`, then by the other counts. Whatever comes first in this order is beaten by nothing. */
export function compareScores(first: Count, one: Score, other: Score): number {
  const deciding = one[first] === other[first] ? COUNTS.find((c) => one[c] !== other[c]) : first;
  return deciding ? one[deciding] - other[deciding] : 0;
}
