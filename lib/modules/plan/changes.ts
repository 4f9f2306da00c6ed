import type { Transaction } from "@/lib/platform/bus/bus";
import type { Context } from "@/lib/platform/context";
import { Prisma } from "@/lib/platform/db/generated/client";
import type { LogEntry } from "@/lib/platform/events";
import { clip } from "@/lib/platform/text/one-line";
import { findTasks } from "./checklist";
import type { PlanEdit } from "./follow-claims";
import { type PlanChange, planChanged, type TaskChange, taskId } from "./plan";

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
  tx.publish(planChanged.entry({ room_name: name, ...news }));
}

export function asAnnounced(text: string): string {
  return clip(text, MOST_CHARACTERS);
}

/** What one author's edit did to a file's tasks. A task that only moved is no news. */
export function compareTasks({ slug, before, after }: PlanEdit, by: string): TaskChange[] {
  const earlier = new Map<string, ReturnType<typeof findTasks>>();
  for (const task of findTasks(before)) {
    const alike = earlier.get(task.text) ?? [];
    alike.push(task);
    earlier.set(task.text, alike);
  }
  const pairs = findTasks(after).map((task) => ({ task, same: earlier.get(task.text)?.shift() }));
  const goneByLine = new Map([...earlier.values()].flat().map((task) => [task.line, task]));

  return pairs.flatMap(({ task: { line, text, done }, same }): TaskChange[] => {
    const task = { id: taskId({ slug, line }), text, by };
    const old = same ?? goneByLine.get(line);
    if (done) return old && !old.done ? [{ kind: "ticked", ...task }] : [];
    if (same) return same.done ? [{ kind: "unticked", ...task }] : [];
    return [
      old && !old.done ? { kind: "reworded", ...task, was: old.text } : { kind: "added", ...task },
    ];
  });
}

const MOST_LISTED = 100;

/** Entries that name no task are skipped, so more are read than are listed. */
const MOST_READ = 500;

/** Newest first. */
export async function readPlanChanges({ db }: Context, room: string): Promise<PlanChange[]> {
  const entries = await db.query<Pick<LogEntry, "id" | "type" | "data">>(Prisma.sql`
    SELECT id::float8, type, data FROM log_entries
    WHERE room = ${room} AND type = ${planChanged.type}
    ORDER BY log_entries.id DESC LIMIT ${MOST_READ}`);
  return entries
    .flatMap((entry) => {
      const { at, tasks } = planChanged.read(entry) ?? {};
      return at && tasks ? { seq: entry.id, at, tasks } : [];
    })
    .slice(0, MOST_LISTED);
}
