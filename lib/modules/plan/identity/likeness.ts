import { distance } from "fastest-levenshtein";
import type { ChecklistItem } from "../format/checklist";
import { withoutLabel } from "../format/task-line";

/** `close` is the same task anywhere under its heading; `loose`, only where the other stood. */
export type Likeness = "close" | "loose" | "none";

const MOST_WORDS = 60;

/** What stays when only a task's marks, label or capitals change. */
export function bareTitle({ title }: ChecklistItem): string {
  return withoutLabel(title).toLowerCase();
}

/** One changed word can make another task of it, so words may only come, only go, or be corrected. */
export function likeness(old: ChecklistItem, arrival: ChecklistItem): Likeness {
  const [a, b] = [wordsOf(old), wordsOf(arrival)];
  const [fewer, more] = a.length <= b.length ? [a, b] : [b, a];
  const missing = fewer.filter((word) => !more.includes(word));
  const shared = (fewer.length - missing.length) / more.length;
  const hasSameLabel = old.label !== undefined && old.label === arrival.label;

  if (hasSameLabel && (missing.length === 0 || shared > 0.5)) return "close";
  if (missing.length === 0) {
    if (fewer.length >= 3 && shared >= 0.6) return "close";
    const isExtended = fewer.every((word, at) => more[at] === word);
    if (fewer.length >= 2 && (shared >= 0.5 || isExtended)) return "loose";
  }
  const isCorrected = a.length === b.length && a.every((word, at) => isSpelling(word, b[at] ?? ""));
  const hasSameDetails = old.details !== "" && old.details === arrival.details;
  return (isCorrected && a.length > 0) || (hasSameDetails && shared >= 0.3) ? "loose" : "none";
}

const wordsByItem = new WeakMap<ChecklistItem, string[]>();

function wordsOf(item: ChecklistItem): string[] {
  const words = wordsByItem.get(item) ?? bareTitle(item).match(/[\p{L}\p{N}]+/gu) ?? [];
  wordsByItem.set(item, words);
  return words.slice(0, MOST_WORDS);
}

/** Two letters swapped, or one missed in a long word. A number or a short word means what it says. */
function isSpelling(a: string, b: string): boolean {
  if (a === b) return true;
  if (/\d/.test(a + b) || Math.min(a.length, b.length) < 3) return false;
  const letters = (word: string): string => [...word].sort().join("");
  const apart = distance(a, b);
  return (
    (apart === 2 && letters(a) === letters(b)) || (apart === 1 && Math.min(a.length, b.length) >= 5)
  );
}
