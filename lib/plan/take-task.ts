import { HallError } from "@/lib/errors/hall-error";
import type { Room } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import { announcePlan } from "./announce-plan";
import { toTask } from "./assemble-plan";
import { isOpenTo } from "./mentions";
import type { Task } from "./plan";
import { withPlan } from "./read-plan";
import { requireTask, type TaskReference } from "./require-task";

interface Claimant {
  readonly handle: string;
  readonly ttl_seconds?: number | null;
}

/** Claiming one's own task again renews it. */
export async function takeTask(
  hall: Hall,
  room: Room,
  request: TaskReference & Claimant,
): Promise<Task> {
  return withPlan(hall, room, async (plan) => {
    const task = requireTask(plan, request);
    if (task.done) {
      const detail = `Task ${task.id} is already done. Ask for the next task, or untick it first.`;
      throw new HallError("conflict", detail, { code: "task_done" });
    }
    refuseIfHeldByAnother(task, request.handle, "Ask for the next task.");
    return recordClaim(hall, room, task, request);
  });
}

export async function takeNextTask(
  hall: Hall,
  room: Room,
  claimant: Claimant,
): Promise<Task | undefined> {
  return withPlan(hall, room, async ({ tasks }) => {
    const task = tasks.find(
      ({ done, claimed_by, text }) => !done && !claimed_by && isOpenTo(text, claimant.handle),
    );
    return task && recordClaim(hall, room, task, claimant);
  });
}

/** Without a handle the caller acts as the owner, who may release any claim. */
export async function giveUpTask(
  hall: Hall,
  room: Room,
  request: TaskReference & { handle?: string | null },
): Promise<Task> {
  return withPlan(hall, room, async (plan) => {
    const task = requireTask(plan, request);
    const { id, text, claimed_by: by } = task;
    if (by === null) return task;
    if (request.handle) {
      refuseIfHeldByAnother(
        task,
        request.handle,
        "Only they can release it, or the owner, whose command takes --force.",
      );
    }
    await hall.bus.transact(async (tx) => {
      await tx.db.claim.deleteMany({ where: placeOf(room, task) });
      announcePlan(tx, room, [{ kind: "released", id, text, by }]);
    });
    return toTask(task);
  });
}

function refuseIfHeldByAnother(task: Task, handle: string, advice: string): void {
  const { id, claimed_by, claim_expires_at } = task;
  if (claimed_by === null || claimed_by === handle) return;
  const detail = `Task ${id} is claimed by ${claimed_by}. ${advice}`;
  throw new HallError("conflict", detail, { code: "task_claimed", claimed_by, claim_expires_at });
}

async function recordClaim(hall: Hall, room: Room, task: Task, claimant: Claimant): Promise<Task> {
  const ttlMs = Math.ceil(1000 * (claimant.ttl_seconds ?? hall.settings.plan.claim_ttl_s));
  const claim = { handle: claimant.handle, ttlMs, expiresAt: new Date(Date.now() + ttlMs) };
  const place = placeOf(room, task);
  const { id, text } = task;
  const isRenewal = task.claimed_by === claim.handle;
  await hall.bus.transact(async (tx) => {
    await tx.db.claim.deleteMany({ where: place });
    await tx.db.claim.create({ data: { ...place, ...claim, text } });
    announcePlan(tx, room, isRenewal ? [] : [{ kind: "claimed", id, text, by: claim.handle }]);
  });
  return toTask(task, claim);
}

function placeOf(room: Room, { slug, line }: Task): { roomId: string; slug: string; line: number } {
  return { roomId: room.id, slug, line };
}
