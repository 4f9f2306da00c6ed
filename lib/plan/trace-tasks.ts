import { diffArrays } from "diff";
import { type ChecklistItem, findTasks } from "./checklist";

export interface PlanEdit {
  readonly slug: string;
  readonly before: string;
  readonly after: string;
}

/** Where a task was last seen; `line` is null if it was then in no file. */
export interface Whereabouts {
  readonly slug: string;
  readonly line: number | null;
  readonly text: string;
}

export interface PlacedTask extends ChecklistItem {
  readonly slug: string;
}

/** Past this a file counts as rewritten, and its tasks are found by their text alone. */
const MAX_CHANGED_LINES = 500;

/**
 * Finds tasks again after an edit: on the line that a diff carries them to, else among the new
 * lines by the same text, else by a text with words added or dropped. No task is given out twice.
 */
export function traceTasks<Known extends Whereabouts>(
  known: readonly Known[],
  edits: readonly PlanEdit[],
): Map<Known, PlacedTask> {
  const traced = new Map<Known, PlacedTask>();
  const arrivals = new Set<PlacedTask>();
  for (const edit of edits) {
    const origins = originsOfLines(edit);
    for (const item of findTasks(edit.after)) {
      const task = { ...item, slug: edit.slug };
      const origin = origins.get(task.line);
      const match = known.find(({ slug, line }) => slug === edit.slug && line === origin);
      if (match) traced.set(match, task);
      else if (origin === undefined) arrivals.add(task);
    }
  }

  for (const isMatch of [isMovedWithinFile, isMoved, isReworded]) {
    for (const lost of known.filter((task) => !traced.has(task))) {
      const task = [...arrivals].find((arrival) => isMatch(lost, arrival));
      if (!task) continue;
      traced.set(lost, task);
      arrivals.delete(task);
    }
  }
  return traced;
}

/** For each line that the edit kept, its number before. Ticking a box keeps a line. */
function originsOfLines({ before, after }: PlanEdit): Map<number, number> {
  const linesOf = (body: string): string[] =>
    body.split("\n").map((line) => line.replace(/\[[xX]\]/, "[ ]").trim());
  const parts = diffArrays(linesOf(before), linesOf(after), { maxEditLength: MAX_CHANGED_LINES });

  const origins = new Map<number, number>();
  let [oldLine, newLine] = [1, 1];
  for (const { added, removed, count } of parts ?? []) {
    if (!added && !removed) {
      for (let step = 0; step < count; step++) origins.set(newLine + step, oldLine + step);
    }
    if (!added) oldLine += count;
    if (!removed) newLine += count;
  }
  return origins;
}

function isMoved(lost: Whereabouts, arrival: PlacedTask): boolean {
  return lost.text === arrival.text;
}

function isMovedWithinFile(lost: Whereabouts, arrival: PlacedTask): boolean {
  return lost.slug === arrival.slug && isMoved(lost, arrival);
}

/** One changed word can make another task of it, so words may only come or only go. */
function isReworded(lost: Whereabouts, arrival: PlacedTask): boolean {
  if (lost.line === null || lost.slug !== arrival.slug) return false;
  const [a, b] = [wordsOf(lost.text), wordsOf(arrival.text)];
  const [fewer, more] = a.length <= b.length ? [a, b] : [b, a];
  return fewer.length > 1 && fewer.every((word) => more.includes(word));
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}
