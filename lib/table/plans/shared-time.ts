import type { Brief } from "../schemas/brief";

/**
 * The slots that suit everyone. A seat that skipped the question rules none out. One answer alone
 * is not published, since it would be that person's calendar and nothing else.
 */
export function findSharedSlots(slots: readonly string[], briefs: readonly Brief[]): string[] {
  const answers = briefs.flatMap((brief) => (brief.slots?.length ? [brief.slots] : []));
  if (answers.length < 2) return [];
  return slots.filter((slot) => answers.every((free) => free.includes(slot)));
}
