import type { Brief } from "../schemas/brief";
import type { Bid } from "./score";

/**
 * The slots that suit everyone. A seat that skipped the question rules none out. One answer alone
 * is not published, since it would be that person's calendar and nothing else.
 */
export function findSharedSlots(slots: readonly string[], briefs: readonly Brief[]): string[] {
  const answers = briefs.flatMap((brief) => (brief.slots?.length ? [brief.slots] : []));
  if (answers.length < 2) return [];
  return slots.filter((slot) => answers.every((free) => free.includes(slot)));
}

/** The middle one of the figures that seats themselves gave for a need, if any did. */
export function statedMinutes(offers: readonly Bid[], need: string): number | undefined {
  const figures = offers
    .filter((bid) => bid.need === need && !bid.guessed)
    .map((bid) => bid.minutes)
    .sort((a, b) => a - b);
  return figures[Math.floor((figures.length - 1) / 2)];
}
