import type { Task } from "./plan";
import { byUrgency, isReadyFor } from "./ready";

/** A step is shown with its parent, unless it is somebody's work by itself. */
export function isListed({ parent, owners, claimed_by }: Task): boolean {
  return parent === null || owners.length > 0 || claimed_by !== null;
}

/** What keeps a task from being anyone's to take now, or what came of it. Empty if nothing does. */
export function describeStanding(task: Task): string {
  const { state, priority, owners, claimed_by, waiting_on, done_by } = task;
  if (state === "dropped") return "dropped";
  if (state === "done") {
    const evidence = [done_by && `by ${done_by}`, task.branch, task.commit?.slice(0, 7)];
    return [...evidence, task.landed === false && "not landed"].filter(Boolean).join(", ");
  }
  return [
    priority !== "normal" && priority,
    claimed_by ? `claimed by ${claimed_by}` : owners.length > 0 && `for ${owners.join(", ")}`,
    state === "blocked" && `blocked: ${task.blocked_reason}`,
    state === "waiting" && `after ${waiting_on.join(", ") || "an unread file"}`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** A line for each, with those that the reader could take first, in the order that `next` gives. */
export function describeOpenTasks(open: readonly Task[], handle: string | undefined): string[] {
  const listed = open.filter(isListed);
  const ready = byUrgency(listed.filter((task) => isReadyFor(task, handle)));
  return [...ready, ...listed.filter((task) => !isReadyFor(task, handle))].map((task) => {
    const standing = describeStanding(task);
    return `[${task.uid}] ${standing && `(${standing}) `}${task.title}`;
  });
}
