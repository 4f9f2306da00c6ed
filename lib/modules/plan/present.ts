import { duration, quote } from "@/lib/platform/text/format";
import { idOf, lineageOf, type TaskNode, waitingOn } from "./outline";
import type { Task, TaskSummary } from "./plan";
import { type Hold, ownersOf, type PlanState, stateOf } from "./state";
import { type EvidenceByUid, NO_EVIDENCE } from "./store/evidence";

export function presentTask(plan: PlanState, task: TaskNode, evidence?: EvidenceByUid): Task {
  const { uid, slug, item } = task;
  const state = stateOf(plan, task);
  const claim = plan.claims.get(uid);
  const { done_by, done_at, branch, commit, landed } = evidence?.get(uid) ?? NO_EVIDENCE;
  const done = item.box === "done";
  return {
    uid,
    id: idOf(task),
    slug,
    line: item.line,
    text: item.text,
    title: item.title,
    details: item.details,
    steps: task.steps.map((step) => ({
      uid: step.uid,
      text: step.item.text,
      done: step.item.box !== "open",
    })),
    parent: task.parent?.uid ?? null,
    priority: item.priority,
    owners: [...ownersOf(plan, task)],
    after: task.after.map((other) => other.uid),
    waiting_on: item.box === "open" ? waitingOn(task).map((other) => other.uid) : [],
    state,
    blocked_reason: state === "blocked" ? blockedReasonOf(plan, task) : null,
    done,
    claimed_by: claim?.handle ?? null,
    claim_expires_at: claim?.expiresAt.toISOString() ?? null,
    done_by: done ? done_by : null,
    done_at: done ? done_at : null,
    branch,
    commit,
    landed,
  };
}

export function summarize(plan: PlanState, task: TaskNode): TaskSummary {
  return { uid: task.uid, title: task.item.title, state: stateOf(plan, task) };
}

export function blockedReasonOf({ blocks }: PlanState, task: TaskNode): string {
  const reasons = lineageOf(task)
    .flatMap(({ uid }) => blocks.get(uid) ?? [])
    .map(({ reason }) => reason);
  return reasons.join("; ") || `it is in a merge conflict in plan/${task.slug}.md`;
}

export function findHeldBy({ claims, outline }: PlanState, handle?: string): TaskNode[] {
  return [...claims].flatMap(([uid, claim]) =>
    claim.handle === handle ? (outline.byUid.get(uid) ?? []) : [],
  );
}

const MOST_NAMED = 3;

/** Such as `t-9x7m2, t-4k2pq and 5 more`. */
export function nameSome(names: readonly string[]): string {
  const more = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** An agent that thinks or runs tests is silent for a while too. */
const QUIET_MS = 120_000;

/** Such as `silent for 5m`, if the holder has long made no call. Each call renews its claim. */
export function describeSilence(claim: Hold | undefined, leastMs = QUIET_MS): string | undefined {
  const silentMs = claim ? Date.now() - (claim.expiresAt.getTime() - claim.ttlMs) : 0;
  return silentMs > leastMs ? `silent for ${duration(silentMs)}` : undefined;
}

/** The command with which an agent takes a task from one that has stopped. */
export function takeOver({ room }: PlanState, { uid }: TaskNode, handle: string): string {
  return `mycelium plan task release ${uid} --force --to ${quote(handle)} -r ${quote(room.name)}`;
}
