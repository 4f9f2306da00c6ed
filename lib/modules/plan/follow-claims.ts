import { diffArrays } from "diff";
import type { CommitHook } from "@/lib/modules/memory";
import { BY_HAND } from "@/lib/modules/memory/contract";
import type { Room } from "@/lib/modules/rooms";
import type { Queries } from "@/lib/platform/db/database";
import { announcePlan, compareTasks } from "./changes";
import { type ChecklistItem, findTasks } from "./checklist";
import { slugOfKey, TITLE_SLUG } from "./plan";

/** The plan's part in a commit of memory. */
export const followPlanFiles: CommitHook = (room, changes) => {
  const edits = changes.flatMap(({ key, previous, source, author = BY_HAND }) => {
    const slug = slugOfKey(key);
    if (!slug) return [];
    const edit = { slug, before: previous?.body ?? "", after: source?.note.body ?? "" };
    return { ...edit, tasks: slug === TITLE_SLUG ? [] : compareTasks(edit, author) };
  });
  if (edits.length === 0) return undefined;
  return {
    async inTransaction(tx) {
      await followClaims(tx.db, room, edits);
      announcePlan(
        tx,
        room,
        edits.flatMap(({ tasks }) => tasks),
      );
    },
  };
};

/**
 * Moves claims with their tasks and ends those whose tasks are done. A claim whose task is gone
 * waits out its time unrenewed, in case the task comes back.
 */
async function followClaims(db: Queries, room: Room, edits: readonly PlanEdit[]): Promise<void> {
  const taskEdits = edits.filter(({ slug }) => slug !== TITLE_SLUG);
  const claims = await db.claim.findMany({
    where: {
      roomId: room.id,
      OR: [{ slug: { in: taskEdits.map(({ slug }) => slug) } }, { line: null }],
    },
  });
  if (claims.length === 0) return;

  const traced = traceTasks(claims, taskEdits);
  for (const claim of claims) {
    const task = traced.get(claim);
    const where = { id: claim.id };
    const { slug, line, text } = task ?? { ...claim, line: null };
    if (task?.done) {
      await db.claim.deleteMany({ where });
    } else if (slug !== claim.slug || line !== claim.line || text !== claim.text) {
      await db.claim.updateMany({ where, data: { slug, line, text } });
    }
  }
}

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
