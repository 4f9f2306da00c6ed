import type { Room } from "@/lib/modules/rooms";
import type { Transaction } from "@/lib/platform/bus/bus";
import { type Claim, Prisma } from "@/lib/platform/db/generated/client";
import { HallError } from "@/lib/platform/errors/hall-error";

import { changePlan } from "./change-plan";
import type { PlanContext } from "./context";
import { requireTask, type TaskReference } from "./find-task";
import { mentions } from "./format/mentions";
import { queueFor } from "./next-task";
import { idOf, type TaskNode, waitingOn } from "./outline";
import { type Task, type TaskBrief, taskId } from "./plan";
import { blockedReasonOf, describeSilence, nameSome, takeOver } from "./present";
import { briefOf, taskOf } from "./read-plan";
import {
  findNewlyReady,
  holderOf,
  isMilestone,
  ownersOf,
  type PlanState,
  stateOf,
  without,
  withSteps,
} from "./state";
import { recordNews } from "./store/changes";
import { saveEvidence } from "./store/evidence";
import { isLive, type LoadedPlan, reloadPlan } from "./store/load-plan";

export interface Claimant {
  readonly handle: string;
  readonly ttl_seconds?: number | null;
  /** Where the work will be, so that another agent can find it. */
  readonly branch?: string | null;
}

/** Claiming one's own task again renews it. */
export async function claimTask(
  context: PlanContext,
  room: Room,
  request: TaskReference & Claimant,
): Promise<TaskBrief> {
  return changePlan(context, room, async (plan) => {
    const task = requireTask(plan, request, request.handle);
    refuseIfClosed(plan, task);
    refuseIfMilestone(task);
    refuseIfHeldByAnother(plan, task, request.handle, adviseClaimant(plan, task, request.handle));
    return takeTask(context, plan, task, request);
  });
}

function adviseClaimant(plan: PlanState, task: TaskNode, handle: string): string {
  const silence = describeSilence(plan.claims.get(task.uid));
  const advice = `Ask for the next task, or if your user says that it has stopped: ${takeOver(plan, task, handle)}`;
  return silence ? `That agent has been ${silence}. ${advice}` : advice;
}

export async function claimNextTask(
  context: PlanContext,
  room: Room,
  claimant: Claimant,
): Promise<TaskBrief | undefined> {
  return changePlan(context, room, (plan) => takeNextTask(context, plan, claimant));
}

/** Needs the room's lock. */
export async function takeNextTask(
  context: PlanContext,
  plan: LoadedPlan,
  claimant: Claimant,
): Promise<TaskBrief | undefined> {
  const [task] = await queueFor(context, plan, claimant.handle);
  return task && takeTask(context, plan, task, claimant);
}

/** Needs the room's lock. */
export async function takeTask(
  context: PlanContext,
  plan: LoadedPlan,
  task: TaskNode,
  claimant: Claimant,
): Promise<TaskBrief> {
  const { handle, branch } = claimant;
  const holder = holderOf(plan, task);
  const isRenewal = plan.claims.get(task.uid)?.handle === handle;
  await context.bus.transact(async (tx) => {
    await saveClaim(context, tx, plan, task, claimant);
    if (branch) await saveEvidence(tx.db, plan.room, [{ uid: task.uid, branch }]);
    await recordNews(tx, plan, {
      changes: isRenewal ? [] : [{ kind: "claimed", task, actor: handle, holder }],
    });
  });

  const brief = await briefOf(context, await reloadPlan(context, plan.room), task, handle);
  const warning = warnOfClaim(plan, task, handle).join(" ");
  return warning ? { ...brief, warning } : brief;
}

/** Why `next` would not have given this task, and what is missing from the plan. */
function warnOfClaim(plan: PlanState, task: TaskNode, handle: string): string[] {
  const waits = waitingOn(task).map(({ uid }) => uid);
  const [holder, owners] = [holderOf(plan, task), ownersOf(plan, task)];
  const isAnothers = owners.length > 0 && !mentions(task.item.text, handle);
  return [
    waits.length > 0 && `It is still waiting on ${nameSome(waits)}.`,
    stateOf(plan, task) === "blocked" && `It is blocked: ${blockedReasonOf(plan, task)}.`,
    holder !== undefined && holder !== handle && `It is a step of a task that ${holder} holds.`,
    isAnothers && `It is kept for ${nameSome(owners)}.`,
    ...plan.unreadable.map(({ message }) => message),
  ].filter((warning) => warning !== false);
}

interface Release extends TaskReference {
  /** Without it the caller acts as the owner, who may release any claim. */
  readonly handle?: string | null;
  readonly expect_holder?: string | null;
  readonly to?: string | null;
  readonly note?: string | null;
}

export async function releaseTask(
  context: PlanContext,
  room: Room,
  request: Release,
  actor: string,
): Promise<Task> {
  return changePlan(context, room, async (plan) => {
    const { handle, expect_holder, note } = request;
    const to = request.to?.replace(/^@(?=.)/, "");
    const task = requireTask(plan, request, actor);
    const holder = plan.claims.get(task.uid)?.handle;
    if (handle) {
      const advice = "Only they can release it, or the owner, whose command takes --force.";
      refuseIfHeldByAnother(plan, task, handle, advice);
    }
    if (expect_holder) {
      refuseIfHeldByAnother(plan, task, expect_holder, `${expect_holder} no longer holds it.`);
    }
    if (to) refuseIfClosed(plan, task);
    if (to) refuseIfMilestone(task);
    if (!holder && !to && !note) return taskOf(context, plan, task);

    await context.bus.transact(async (tx) => {
      const change = { task, actor, holder, note };
      if (to) {
        await saveClaim(context, tx, plan, task, { handle: to });
        return recordNews(tx, plan, { changes: [{ ...change, kind: "handed_over", to }] });
      }
      await tx.db.claim.deleteMany({ where: { roomId: room.id, uid: task.uid } });
      const after = { ...plan, claims: without(plan.claims, task.uid) };
      await recordNews(tx, plan, {
        changes: [{ ...change, kind: holder ? "released" : "noted" }],
        ready: findNewlyReady(plan, after, withSteps(task)),
      });
    });
    return taskOf(context, await reloadPlan(context, room), task);
  });
}

export function refuseIfClosed(plan: PlanState, task: TaskNode): void {
  const state = stateOf(plan, task);
  if (state !== "done" && state !== "dropped") return;
  const detail = `Task ${task.uid} is already ${state}. Ask for the next task, or untick it first.`;
  throw new HallError("conflict", detail, { code: "task_done" });
}

function refuseIfMilestone(task: TaskNode): void {
  if (!isMilestone(task)) return;
  const tasks = nameSome(waitingOn(task).map(({ uid }) => uid));
  const detail = `${task.uid} is no work of its own: it ticks itself after ${tasks}. Take one of those.`;
  throw new HallError("conflict", detail, { code: "task_milestone" });
}

function refuseIfHeldByAnother(
  plan: PlanState,
  task: TaskNode,
  handle: string,
  advice: string,
): void {
  const claim = plan.claims.get(task.uid);
  if (!claim || claim.handle === handle) return;
  throw new HallError("conflict", `Task ${task.uid} is claimed by ${claim.handle}. ${advice}`, {
    code: "task_claimed",
    claimed_by: claim.handle,
    claim_expires_at: claim.expiresAt.toISOString(),
  });
}

async function saveClaim(
  { settings }: PlanContext,
  tx: Transaction,
  { room, claims, blocks }: PlanState,
  task: TaskNode,
  { handle, ttl_seconds }: Claimant,
): Promise<void> {
  const { uid, slug, item } = task;
  const ttlMs = Math.ceil(1000 * (ttl_seconds ?? settings.plan.claim_ttl_s));
  const earlier = claims.get(uid);

  if (earlier) await tx.db.claim.deleteMany({ where: { roomId: room.id, uid } });
  await tx.db.claim.createMany({
    data: {
      roomId: room.id,
      uid,
      slug,
      line: item.line,
      text: item.ownText,
      handle,
      ttlMs,
      expiresAt: new Date(Date.now() + ttlMs),
      claimedAs: earlier?.handle === handle ? earlier.claimedAs : idOf(task),
      isPaused: blocks.get(uid)?.some(({ key }) => key !== "") ?? false,
    },
  });
}

export interface ClaimedTask {
  readonly room: string;
  readonly handle: string;
  /** Or its positional id, for a claim that is older than uids. */
  readonly uid: string;
  readonly text: string;
}

/** The live claims of every room, the latest taken first. */
export async function findClaimedTasks(context: PlanContext): Promise<ClaimedTask[]> {
  type Row = Omit<Claim, "line"> & { room: string; line: number };
  const rows = await context.db.cached(["claims", "rooms"], "claimed tasks", () =>
    context.db.query<Row>(Prisma.sql`
      SELECT rooms.name AS room, handle, uid, slug, line, text,
        expires_at AS "expiresAt", is_paused AS "isPaused"
      FROM claims JOIN rooms ON rooms.id = claims.room_id
      WHERE line IS NOT NULL
      ORDER BY claims.id DESC`),
  );
  return rows.filter(isLive).map(({ room, handle, text, uid, slug, line }) => ({
    room,
    handle,
    text,
    uid: uid ?? taskId({ slug, line }),
  }));
}
