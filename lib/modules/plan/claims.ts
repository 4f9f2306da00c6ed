import type { Room } from "@/lib/modules/rooms";
import type { Context } from "@/lib/platform/context";
import { type Claim, Prisma } from "@/lib/platform/db/generated/client";
import { HallError } from "@/lib/platform/errors/hall-error";
import { BackgroundJob, type Service } from "@/lib/platform/jobs/background-job";
import { announcePlan } from "./changes";
import type { PlanContext } from "./handlers";
import { isOpenTo } from "./mentions";
import { type Task, taskId } from "./plan";
import { requireTask, type TaskReference, toTask, withPlan } from "./read-plan";

interface Claimant {
  readonly handle: string;
  readonly ttl_seconds?: number | null;
}

/** Claiming one's own task again renews it. */
export async function claimTask(
  context: PlanContext,
  room: Room,
  request: TaskReference & Claimant,
): Promise<Task> {
  return withPlan(context, room, async (plan) => {
    const task = requireTask(plan, request);
    if (task.done) {
      const detail = `Task ${task.id} is already done. Ask for the next task, or untick it first.`;
      throw new HallError("conflict", detail, { code: "task_done" });
    }
    refuseIfHeldByAnother(task, request.handle, "Ask for the next task.");
    return saveClaim(context, room, task, request);
  });
}

export async function claimNextTask(
  context: PlanContext,
  room: Room,
  claimant: Claimant,
): Promise<Task | undefined> {
  return withPlan(context, room, async ({ tasks }) => {
    const task = tasks.find(
      ({ done, claimed_by, text }) => !done && !claimed_by && isOpenTo(text, claimant.handle),
    );
    return task && saveClaim(context, room, task, claimant);
  });
}

/** Without a handle the caller acts as the owner, who may release any claim. */
export async function releaseTask(
  context: PlanContext,
  room: Room,
  request: TaskReference & { handle?: string | null },
): Promise<Task> {
  return withPlan(context, room, async (plan) => {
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
    await context.bus.transact(async (tx) => {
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

async function saveClaim(
  context: PlanContext,
  room: Room,
  task: Task,
  claimant: Claimant,
): Promise<Task> {
  const ttlMs = Math.ceil(1000 * (claimant.ttl_seconds ?? context.settings.plan.claim_ttl_s));
  const claim = { handle: claimant.handle, ttlMs, expiresAt: new Date(Date.now() + ttlMs) };
  const place = placeOf(room, task);
  const { id, text } = task;
  const isRenewal = task.claimed_by === claim.handle;
  await context.bus.transact(async (tx) => {
    await tx.db.claim.deleteMany({ where: place });
    await tx.db.claim.create({ data: { ...place, ...claim, text } });
    announcePlan(tx, room, isRenewal ? [] : [{ kind: "claimed", id, text, by: claim.handle }]);
  });
  return toTask(task, claim);
}

function placeOf(room: Room, { slug, line }: Task): { roomId: string; slug: string; line: number } {
  return { roomId: room.id, slug, line };
}

export interface ClaimedTask {
  readonly room: string;
  readonly handle: string;
  readonly id: string;
  readonly text: string;
}

export async function findLiveClaims(context: PlanContext, room: Room): Promise<Claim[]> {
  const claims = await context.db.cached(["claims"], `claims ${room.id}`, () =>
    context.db.prisma.claim.findMany({ where: { roomId: room.id, line: { not: null } } }),
  );
  return claims.filter(isLive);
}

/** The live claims of every room, the latest taken first. */
export async function findClaimedTasks(context: PlanContext): Promise<ClaimedTask[]> {
  const rows = await context.db.cached(["claims", "rooms"], "claimed tasks", () =>
    context.db.query<
      Pick<Claim, "handle" | "slug" | "text" | "expiresAt"> & { room: string; line: number }
    >(Prisma.sql`
      SELECT rooms.name AS room, handle, slug, line, text, expires_at AS "expiresAt"
      FROM claims JOIN rooms ON rooms.id = claims.room_id
      WHERE line IS NOT NULL
      ORDER BY claims.id DESC`),
  );
  return rows.filter(isLive).map(({ room, handle, text, slug, line }) => ({
    room,
    handle,
    text,
    id: taskId({ slug, line }),
  }));
}

function isLive({ expiresAt }: Pick<Claim, "expiresAt">): boolean {
  return expiresAt.getTime() > Date.now();
}

/** Gives each of a holder's live claims its full time again. A lapsed one stays lapsed. */
export async function renewClaims(context: Context, handle: string): Promise<void> {
  const now = new Date();
  await context.db.query(Prisma.sql`
    UPDATE claims SET expires_at = ${now}::timestamptz + ttl_ms * interval '1 millisecond'
    WHERE handle = ${handle} AND line IS NOT NULL AND expires_at > ${now}`);
}

/** Reads already ignore a lapsed claim; this tells the room's stream of it. */
export async function sweepClaims(context: PlanContext): Promise<void> {
  const lapsed = { expiresAt: { lte: new Date() } };
  if ((await context.db.prisma.claim.count({ where: lapsed })) === 0) return;
  await context.bus.transact(async (tx) => {
    const rooms = await tx.db.room.findMany({ where: { claims: { some: lapsed } } });
    await tx.db.claim.deleteMany({ where: lapsed });
    for (const room of rooms) announcePlan(tx, room);
  });
}

const BATCH_MS = 250;

/** Renews the claims of whoever is active, off the request path and once for a burst of calls. */
export class ClaimRenewer implements Service {
  private readonly active = new Set<string>();
  private readonly job: BackgroundJob;

  constructor(context: Context) {
    const renewActive = async (): Promise<void> => {
      const handles = [...this.active];
      this.active.clear();
      for (const handle of handles) await renewClaims(context, handle);
    };
    this.job = new BackgroundJob(renewActive, (error) =>
      context.logger.error("Claims could not be renewed.", error),
    );
  }

  async start(): Promise<void> {}

  async stop(): Promise<void> {
    await this.job.run();
    await this.job.stop();
  }

  renew(handle: string): void {
    this.active.add(handle);
    this.job.runAfter(BATCH_MS);
  }
}
