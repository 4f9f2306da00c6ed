import type { Task } from "@/lib/modules/plan/contract";

/** Steps count only towards their own task, and dropped tasks not at all. */
export function progressOf(tasks: readonly Task[]): { done: number; total: number; share: number } {
  const counted = tasks.filter(({ parent, state }) => parent === null && state !== "dropped");
  const done = counted.filter((task) => task.done).length;
  return { done, total: counted.length, share: counted.length && done / counted.length };
}

export function indexByUid(tasks: readonly Task[]): ReadonlyMap<string, Task> {
  return new Map(tasks.map((task) => [task.uid, task]));
}
