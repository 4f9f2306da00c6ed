import type { Room } from "@/lib/modules/rooms";
import type { Transaction } from "@/lib/platform/bus/bus";
import { changePlan } from "./change-plan";
import { refuseIfClosed } from "./claims";
import type { PlanContext } from "./context";
import { requireTask, type TaskReference } from "./find-task";
import type { Task } from "./plan";
import { presentTask } from "./present";
import { taskOf } from "./read-plan";
import { findNewlyReady, holderOf, without, withSteps } from "./state";
import { recordNews } from "./store/changes";
import { reloadPlan } from "./store/load-plan";

interface Request extends TaskReference {
  readonly actor: string;
  /** Names one block of several, such as by a question's id. */
  readonly key?: string;
}

/** A later module's own writes, which commit with the plan's. */
type Alongside = (tx: Transaction, task: Task) => Promise<unknown>;

/** Keeps a task from `next`. Under a block with a key, its holder's claim does not lapse. */
export async function blockTask(
  context: PlanContext,
  room: Room,
  request: Request & { reason: string },
  alongside?: Alongside,
): Promise<Task> {
  const { actor, reason, key = "" } = request;
  return changePlan(context, room, async (plan) => {
    const task = requireTask(plan, request, actor);
    refuseIfClosed(plan, task);
    const where = { roomId: room.id, uid: task.uid };

    await context.bus.transact(async (tx) => {
      await tx.db.taskBlock.deleteMany({ where: { ...where, key } });
      await tx.db.taskBlock.createMany({ data: { ...where, key, reason } });
      if (key) await tx.db.claim.updateMany({ where, data: { isPaused: true } });
      const holder = holderOf(plan, task);
      await recordNews(tx, plan, {
        changes: [{ kind: "blocked", task, actor, holder, note: reason }],
      });
      await alongside?.(tx, presentTask(plan, task));
    });
    return taskOf(context, await reloadPlan(context, room), task);
  });
}

/** Lifts the block with that key, or every block. The note goes into the journal in any case. */
export async function unblockTask(
  context: PlanContext,
  room: Room,
  request: Request & { note?: string | null },
  alongside?: Alongside,
): Promise<Task> {
  const { actor, note, key } = request;
  return changePlan(context, room, async (plan) => {
    const task = requireTask(plan, request, actor);
    const { uid } = task;
    const blocks = plan.blocks.get(uid) ?? [];
    const left = blocks.filter((block) => key !== undefined && block.key !== key);
    const isFreed = blocks.length > 0 && left.length === 0;
    const paused = plan.claimRows.find((claim) => claim.uid === uid && claim.isPaused);

    await context.bus.transact(async (tx) => {
      await tx.db.taskBlock.deleteMany({ where: { roomId: room.id, uid, key } });
      if (paused && left.every((block) => block.key === "")) {
        const data = { isPaused: false, expiresAt: new Date(Date.now() + paused.ttlMs) };
        await tx.db.claim.updateMany({ where: { id: paused.id }, data });
      }
      const after = { ...plan, blocks: without(plan.blocks, uid) };
      const change = { task, actor, note, holder: holderOf(plan, task) };
      await recordNews(tx, plan, {
        changes: isFreed || note ? [{ ...change, kind: isFreed ? "unblocked" : "noted" }] : [],
        ready: isFreed ? findNewlyReady(plan, after, withSteps(task)) : [],
      });
      await alongside?.(tx, presentTask(plan, task));
    });
    return taskOf(context, await reloadPlan(context, room), task);
  });
}

export async function noteTask(
  context: PlanContext,
  room: Room,
  request: Omit<Request, "key"> & { note: string },
): Promise<Task> {
  const { actor, note } = request;
  return changePlan(context, room, async (plan) => {
    const task = requireTask(plan, request, actor);
    const change = { kind: "noted", task, actor, note, holder: holderOf(plan, task) } as const;
    await context.bus.transact((tx) => recordNews(tx, plan, { changes: [change] }));
    return taskOf(context, plan, task);
  });
}
