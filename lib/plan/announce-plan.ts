import type { Transaction } from "@/lib/bus/bus";
import { clip } from "@/lib/text/one-line";
import type { TaskChange } from "./plan";

/** The log is kept for good, so an entry does not repeat a whole large file. */
const MOST_CHANGES = 100;
const MOST_CHARACTERS = 500;

export function announcePlan(
  tx: Transaction,
  { name }: { name: string },
  changes: readonly TaskChange[] = [],
): void {
  const tasks = changes.slice(0, MOST_CHANGES).map(({ text, was, ...change }) => ({
    ...change,
    text: asAnnounced(text),
    was: was && asAnnounced(was),
  }));
  const news = tasks.length > 0 && { at: new Date().toISOString(), tasks };
  tx.publish({ room: name, item: { type: "plan_changed", room_name: name, ...news } });
}

export function asAnnounced(text: string): string {
  return clip(text, MOST_CHARACTERS);
}
