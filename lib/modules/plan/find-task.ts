import { HallError } from "@/lib/platform/errors/hall-error";
import { splitUid } from "./format/task-line";
import { idOf, resolve, type TaskNode } from "./outline";
import { presentTask } from "./present";
import type { PlanState } from "./state";

export interface TaskReference {
  /** A uid, a positional id such as `tasks:3`, or a label that only one task has. */
  readonly id: string;
  readonly expect_text?: string | null;
}

/** `caller` is whose claims tell which task a positional id was meant for. */
export function requireTask(plan: PlanState, reference: TaskReference, caller?: string): TaskNode {
  const { id } = reference;
  const expected = reference.expect_text?.trim();
  const expectedText = expected === undefined ? undefined : splitUid(expected).text;
  const isPositional = id.includes(":");
  const task = isPositional ? findAt(plan, id) : findByName(plan, id);

  if (isPositional) refuseIfClaimHasMoved(plan, id, task, expectedText, caller);
  if (task && (expectedText === undefined || task.item.text === expectedText)) return task;

  const alike = plan.outline.tasks.filter(({ item }) => isPositional && item.text === expectedText);
  const held = alike.filter(({ uid }) => caller && plan.claims.get(uid)?.handle === caller);
  const [moved, twin] = held.length > 0 ? held : alike;
  if (moved && !twin) throw hasMoved(plan, id, moved);
  if (moved) {
    const uids = alike.slice(0, 5).map((each) => `${each.uid} (${idOf(each)})`);
    const detail = `Lines have moved, and several tasks read "${expectedText}": ${uids.join(", ")}. Retry with the uid of the one that you mean.`;
    throw new HallError("conflict", detail, { code: "task_moved" });
  }
  if (task) {
    const detail = `Task ${id} now reads "${task.item.text}", not "${expectedText}". Read the plan again.`;
    throw new HallError("conflict", detail, {
      code: "task_changed",
      task: presentTask(plan, task),
    });
  }
  throw notFound(plan, id);
}

function findAt({ outline }: PlanState, id: string): TaskNode | undefined {
  const line = Number(id.slice(id.lastIndexOf(":") + 1));
  return outline.tasks.find((task) => task.item.line === line && idOf(task) === id);
}

function findByName({ outline }: PlanState, name: string): TaskNode | undefined {
  const found = resolve(outline, name);
  if (found.length < 2) return found[0];
  const uids = found.map((task) => `${task.uid} (${idOf(task)})`).join(", ");
  throw new HallError("conflict", `Several tasks have the label ${name}: ${uids}. Use a uid.`, {
    code: "task_ambiguous",
  });
}

function refuseIfClaimHasMoved(
  plan: PlanState,
  id: string,
  there: TaskNode | undefined,
  expectedText: string | undefined,
  caller: string | undefined,
): void {
  for (const [uid, { handle, claimedAs, text }] of plan.claims) {
    if (handle !== caller || claimedAs !== id || uid === there?.uid) continue;
    const own = plan.outline.byUid.get(uid);
    // The caller has read the plan again, and says that it means the task that is there now.
    const isOther = expectedText !== (own?.item.text ?? text);
    if (there && expectedText === there.item.text && isOther) continue;
    if (own) throw hasMoved(plan, id, own);
    const detail = `The task that you claimed as ${id}, ${uid} "${text}", was removed from the plan. Ask for the next task.`;
    throw new HallError("conflict", detail, { code: "task_removed", uid });
  }
}

function hasMoved(plan: PlanState, from: string, task: TaskNode): HallError {
  const [id, { uid }] = [idOf(task), task];
  const detail = `"${task.item.text}" has moved from ${from} to ${id}. Retry with its uid, ${uid}.`;
  return new HallError("conflict", detail, {
    code: "task_moved",
    id,
    uid,
    task: presentTask(plan, task),
  });
}

function notFound({ room, claims, unreadable }: PlanState, id: string): HallError {
  const advice = claims.has(id)
    ? "It was removed from its file."
    : "A uid looks like t-9x7m2; read the plan again.";
  const detail = `There is no task ${id} in "${room.name}". ${unreadable[0]?.message ?? advice}`;
  return new HallError("not_found", detail);
}
