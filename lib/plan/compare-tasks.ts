import { findTasks } from "./checklist";
import { type TaskChange, taskId } from "./plan";
import type { PlanEdit } from "./trace-tasks";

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
