import type { Room } from "@/lib/modules/rooms";
import type { Claim, TaskBlock } from "@/lib/platform/db/generated/client";
import { foldHandle } from "./format/mentions";
import { lineageOf, type Outline, type TaskNode, waitingOn } from "./outline";
import { type PlanWarning, PRIORITIES, type TaskState } from "./plan";
import { isReadyFor } from "./ready";

export type Hold = Pick<Claim, "handle" | "expiresAt" | "ttlMs" | "claimedAs" | "text">;
export type Block = Pick<TaskBlock, "key" | "reason">;

/** A room's plan at one moment: all that the rules below read. */
export interface PlanState {
  readonly room: Room;
  readonly outline: Outline;
  /** The live claims, by uid. One may be on a task that is in no file just now. */
  readonly claims: ReadonlyMap<string, Hold>;
  readonly blocks: ReadonlyMap<string, readonly Block[]>;
  /** Those names in mid-sentence that are somebody's, in lower case. */
  readonly knownNames: ReadonlySet<string>;
  readonly unreadable: readonly PlanWarning[];
}

export function stateOf(plan: PlanState, task: TaskNode): TaskState {
  if (task.item.box !== "open") return task.item.box;
  const lineage = lineageOf(task);
  if (lineage.some(({ item }) => item.box === "dropped")) return "dropped";
  if (lineage.some(({ uid }) => plan.blocks.has(uid))) return "blocked";
  if (holderOf(plan, task) !== undefined) return "claimed";
  if (lineage.some(({ item }) => item.isInConflict)) return "blocked";

  // What an unknown name stands for may be in the file that could not be read.
  const isInDoubt = plan.unreadable.length > 0 && lineage.some(({ unknown }) => unknown.length > 0);
  return isInDoubt || isMilestone(task) || waitingOn(task).length > 0 ? "waiting" : "ready";
}

/** One whose tasks have all left the plan is a task like any other. */
export function isMilestone({ item, after }: TaskNode): boolean {
  return item.isMilestone && after.length > 0;
}

/** A claim covers the task's steps, except those that name their own owner. */
export function holderOf(plan: PlanState, task: TaskNode): string | undefined {
  const own = plan.claims.get(task.uid)?.handle;
  if (own !== undefined || !task.parent || ownersOf(plan, task).length > 0) return own;
  return holderOf(plan, task.parent);
}

export function ownersOf({ knownNames }: PlanState, { item }: TaskNode): readonly string[] {
  if (item.mentioned.length === 0) return item.owners;
  return [...item.owners, ...item.mentioned.filter((name) => knownNames.has(foldHandle(name)))];
}

export function isReady(plan: PlanState, task: TaskNode, handle?: string): boolean {
  if (task.item.box !== "open") return false;
  return isReadyFor(
    {
      state: stateOf(plan, task),
      parent: task.parent?.uid ?? null,
      owners: [...ownersOf(plan, task)],
      text: task.item.text,
    },
    handle,
  );
}

/** In the order that `next` gives them, and only as far as the caller reads. */
export function* findReady(plan: PlanState, handle?: string): Generator<TaskNode> {
  for (const level of PRIORITIES) {
    for (const task of plan.outline.tasks) {
      if (task.item.priority === level && isReady(plan, task, handle)) yield task;
    }
  }
}

/** Those of `tasks` that someone can take now and could not before. */
export function findNewlyReady(
  before: PlanState,
  after: PlanState,
  tasks: Iterable<TaskNode>,
): TaskNode[] {
  return [...tasks].filter((task) => {
    if (!isReady(after, task)) return false;
    const earlier = before.outline.byUid.get(task.uid);
    if (!earlier || !isReady(before, earlier)) return true;
    return ownersOf(before, earlier).join() !== ownersOf(after, task).join();
  });
}

/** The claimed tasks that waited on others until now, and their holders. */
export function findResumed(
  before: PlanState,
  after: PlanState,
): { uid: string; holder: string }[] {
  return [...after.claims].flatMap(([uid, { handle: holder }]) => {
    const [was, is] = [before, after].map(({ outline }) => outline.byUid.get(uid));
    const isFreed = was && is && waitingOn(was).length > 0 && waitingOn(is).length === 0;
    return isFreed && stateOf(after, is) === "claimed" ? { uid, holder } : [];
  });
}

export function withSteps(task: TaskNode): TaskNode[] {
  return [task, ...task.steps.flatMap(withSteps)];
}

export function without<Value>(map: ReadonlyMap<string, Value>, uid: string): Map<string, Value> {
  return new Map([...map].filter(([key]) => key !== uid));
}
