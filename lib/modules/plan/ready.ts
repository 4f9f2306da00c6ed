import { mentions } from "./format/mentions";
import { PRIORITIES, type Task } from "./plan";

type Candidate = Pick<Task, "state" | "parent" | "owners" | "text">;

/**
 * The one rule for what is handed out: a ready task that is this agent's or nobody's, and a step
 * only if it names its owner. Without a handle, whether anyone could take it.
 */
export function isReadyFor({ state, parent, owners, text }: Candidate, handle?: string): boolean {
  if (state !== "ready") return false;
  if (owners.length === 0) return parent === null;
  return handle === undefined || mentions(text, handle);
}

/** Most urgent first, then in the order of the files. */
export function byUrgency<Each extends Pick<Task, "priority">>(tasks: readonly Each[]): Each[] {
  return PRIORITIES.flatMap((level) => tasks.filter(({ priority }) => priority === level));
}
