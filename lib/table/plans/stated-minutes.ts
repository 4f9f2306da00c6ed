import type { Bid } from "./score";

/** The middle one of the figures that seats themselves gave for a need, if any did. */
export function statedMinutes(offers: readonly Bid[], need: string): number | undefined {
  const figures = offers
    .filter((bid) => bid.need === need && !bid.guessed)
    .map((bid) => bid.minutes)
    .sort((a, b) => a - b);
  return figures[Math.floor((figures.length - 1) / 2)];
}
