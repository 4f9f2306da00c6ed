import type { Room } from "@/lib/modules/rooms";
import type { PlanContext } from "./context";
import { type TaskNode, waitingOn } from "./outline";
import type { ReadyTasks } from "./plan";
import {
  blockedReasonOf,
  describeSilence,
  findHeldBy,
  nameSome,
  presentTask,
  summarize,
} from "./present";
import { findReady, holderOf, isReady, ownersOf, type PlanState, stateOf } from "./state";
import { readEvidence } from "./store/evidence";
import { findGivenUp } from "./store/journal";
import { loadPlan } from "./store/load-plan";
import { findWarnings } from "./warnings";

/** What an agent could take, best first. What it gave up comes last, the longest ago first. */
export async function queueFor(
  context: PlanContext,
  plan: PlanState,
  handle: string | undefined,
): Promise<Iterable<TaskNode>> {
  const givenUp = new Set(handle ? await findGivenUp(context, plan.room, handle) : []);
  return (function* () {
    for (const task of findReady(plan, handle)) if (!givenUp.has(task.uid)) yield task;
    for (const uid of givenUp) {
      const task = plan.outline.byUid.get(uid);
      if (task && isReady(plan, task, handle)) yield task;
    }
  })();
}

export async function listReadyTasks(
  context: PlanContext,
  room: Room,
  { handle, limit }: { handle?: string; limit: number },
): Promise<ReadyTasks> {
  const plan = await loadPlan(context, room);
  const ready = [...(await queueFor(context, plan, handle))];
  const listed = ready.slice(0, limit);
  const evidence = await readEvidence(
    context,
    room,
    listed.map(({ uid }) => uid),
  );
  return {
    tasks: listed.map((task) => presentTask(plan, task, evidence)),
    total: ready.length,
    why_none: ready.length === 0 ? explainNoneReady(plan, handle) : null,
    holding: findHeldBy(plan, handle).map((task) => summarize(plan, task)),
    warnings: findWarnings(plan),
  };
}

/** The caller's own tasks are left to `holding`, and a file that was not read to the warnings. */
function explainNoneReady(plan: PlanState, handle: string | undefined): string {
  const open = plan.outline.tasks.filter((task) => task.item.box === "open" && !task.parent);
  if (open.length === 0) {
    if (plan.unreadable.length > 0) return "Not all of the plan could be read.";
    return plan.outline.tasks.length > 0 ? "Every task is done." : "The plan has no tasks.";
  }

  const inState = (state: string): TaskNode[] =>
    open.filter((task) => stateOf(plan, task) === state);
  const say = (
    tasks: readonly TaskNode[],
    what: string,
    name: (task: TaskNode) => readonly string[],
  ): string[] => {
    const names = nameSome([...new Set(tasks.flatMap(name))]);
    return tasks.length > 0
      ? [`${tasks.length} ${what} ${names || "a file that was not read"}`]
      : [];
  };
  const others = inState("claimed").filter((task) => holderOf(plan, task) !== handle);
  // What holds a chain up is the task at its end. A cycle has none.
  const isWaiting = (task: TaskNode): boolean => stateOf(plan, task) === "waiting";
  const hasChainEnd = inState("waiting").some((task) => !waitingOn(task).every(isWaiting));
  const reasons = [
    ...say(inState("waiting"), "waiting on", (task) =>
      waitingOn(task).flatMap((other) => (hasChainEnd && isWaiting(other) ? [] : other.uid)),
    ),
    ...say(others, "claimed by", (task) => {
      const facts = [task.uid, describeSilence(plan.claims.get(task.uid))].filter(Boolean);
      return [`${holderOf(plan, task)} (${facts.join(", ")})`];
    }),
    ...say(inState("blocked"), "blocked:", (task) => [
      `${task.uid} (${blockedReasonOf(plan, task)})`,
    ]),
    ...say(inState("ready"), "kept for", (task) => ownersOf(plan, task)),
  ];
  return reasons.length > 0
    ? `Open tasks: ${reasons.join("; ")}.`
    : "The only open tasks are yours.";
}
