import { findRoom } from "@/lib/modules/rooms";
import type { Context } from "@/lib/platform/context";
import { Prisma } from "@/lib/platform/db/generated/client";
import { BackgroundJob, type Service } from "@/lib/platform/jobs/background-job";
import type { GapHook } from "@/lib/platform/jobs/downtime";
import type { PlanContext } from "./context";
import { findNewlyReady, withSteps } from "./state";
import { recordNews } from "./store/changes";
import { isLive, type LoadedPlan, reloadPlan, withPlan } from "./store/load-plan";

/** Gives each of these holders' live claims its full time again. A lapsed one stays lapsed. */
export async function renewClaims(context: Context, ...handles: string[]): Promise<void> {
  await context.downtime.settle();
  const now = new Date();
  await context.db.query(Prisma.sql`
    UPDATE claims SET expires_at = ${now}::timestamptz + ttl_ms * interval '1 millisecond'
    WHERE handle = ANY (${handles}::text[]) AND line IS NOT NULL AND expires_at > ${now}`);
}

/** No claim gets more than its full time, as one would that was taken just before a kill. */
export const extendClaims: GapHook = async (tx, { since, ms }) => {
  const now = new Date(since.getTime() + ms);
  await tx.db.$executeRaw`
    UPDATE claims SET expires_at = least(
      expires_at + ${ms}::float8 * interval '1 millisecond',
      ${now}::timestamptz + ttl_ms * interval '1 millisecond'
    ) WHERE expires_at > ${since}`;
};

/** Reads already ignore a lapsed claim; this puts the lapse on record. */
export async function sweepClaims(context: PlanContext): Promise<void> {
  const { prisma } = context.db;
  const lapsed = { expiresAt: { lte: new Date() }, isPaused: false };
  if ((await prisma.claim.count({ where: lapsed })) === 0) return;

  for (const { id, name } of await prisma.room.findMany({ where: { claims: { some: lapsed } } })) {
    const room = await findRoom(context, name);
    if (room) await withPlan(context, room, (plan) => endLapsedClaims(context, plan));
    else await prisma.claim.deleteMany({ where: { ...lapsed, roomId: id } });
  }
}

/** Needs the room's lock. */
export async function endLapsedClaims(context: PlanContext, plan: LoadedPlan): Promise<LoadedPlan> {
  const lapsed = plan.claimRows.filter((claim) => !isLive(claim));
  if (lapsed.length === 0) return plan;

  const changes = lapsed.flatMap(({ uid, handle }) => {
    const task = plan.outline.byUid.get(uid ?? "");
    return task ? { kind: "lapsed" as const, task, holder: handle } : [];
  });
  const held = new Map(plan.claimRows.map((claim) => [claim.uid ?? "", claim]));
  const freed = changes.flatMap(({ task }) => withSteps(task));
  const ready = findNewlyReady({ ...plan, claims: held }, plan, freed);

  await context.bus.transact(async (tx) => {
    await tx.db.claim.deleteMany({ where: { id: { in: lapsed.map(({ id }) => id) } } });
    await recordNews(tx, plan, { changes, ready });
  });
  return reloadPlan(context, plan.room);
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
      if (handles.length > 0) await renewClaims(context, ...handles);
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
