import { HallError } from "@/lib/errors/hall-error";
import type { Plan, Task } from "./plan";

export interface TaskReference {
  readonly id: string;
  readonly expect_text?: string | null;
}

export function requireTask(plan: Plan, { id, expect_text }: TaskReference): Task {
  const task = plan.tasks.find((candidate) => candidate.id === id);
  const expected = expect_text?.trim();
  if (task && (expected === undefined || task.text === expected)) return task;

  const moved = nearest(
    plan.tasks.filter(({ text }) => text === expected),
    id,
  );
  if (moved) {
    const detail = `"${moved.text}" has moved from ${id} to ${moved.id}. Retry with that id.`;
    throw new HallError("conflict", detail, { code: "task_moved", id: moved.id, task: moved });
  }
  if (task) {
    const detail = `Task ${id} now reads "${task.text}", and no task reads "${expected}". Read the plan again.`;
    throw new HallError("conflict", detail, { code: "task_changed", task });
  }
  const detail = `There is no task ${id} in "${plan.room}". Ids look like tasks:3 and change when lines move; read the plan again.`;
  throw new HallError("not_found", detail);
}

/** Of tasks that read the same, the closest in the file that the id names. */
function nearest(tasks: readonly Task[], id: string): Task | undefined {
  const colon = id.lastIndexOf(":");
  const [slug, line] = [id.slice(0, colon), Number(id.slice(colon + 1))];
  const inFile = tasks.filter((task) => task.slug === slug);
  return inFile.sort((a, b) => Math.abs(a.line - line) - Math.abs(b.line - line))[0] ?? tasks[0];
}
