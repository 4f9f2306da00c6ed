import { wakingHeld } from "@/lib/modules/inbox/contract";
import { addressOf } from "@/lib/modules/messages/contract";
import type { Context } from "@/lib/platform/context";
import type { Sleeper } from "@/lib/platform/db/generated/client";
import { type Grant, reachesRoom } from "@/lib/platform/operations/grant";
import { type Guard, withinHour } from "./decide";
import { type IdleAgent, idleChanged } from "./operations";

const DAY_MS = 86_400_000;
const KEPT_MS = 30 * DAY_MS;

export function readSleepers({ db }: Context): Promise<Sleeper[]> {
  return db.cached(["sleepers"], "sleepers", () =>
    db.prisma.sleeper.findMany({ orderBy: [{ idleSince: "asc" }, { name: "asc" }] }),
  );
}

/** One lock for all, since a task that is offered to one is offered to no other. */
export function withSleepers<Result>(
  context: Context,
  handle: string,
  work: (own: Sleeper | undefined, all: readonly Sleeper[]) => Promise<Result>,
): Promise<Result> {
  return context.db.withLock("sleepers", async () => {
    const all = await context.db.prisma.sleeper.findMany();
    return work(
      all.find(({ name }) => name === addressOf(handle)),
      all,
    );
  });
}

/** Tells the pages what they show, and the person when a guard starts or stops holding an agent. */
export function saveSleeper(
  context: Context,
  before: Sleeper | undefined,
  after: Sleeper,
): Promise<void> {
  const { name, handle: agent_id, waiter, held, room } = after;
  const isShownAgain = before && before.expiresAt <= new Date();
  return context.bus.transact(async (tx) => {
    await tx.db.sleeper.upsert({ where: { name }, create: after, update: after });
    const placement = { expiresAt: new Date(Date.now() + DAY_MS) };
    const isHeldChanged = held !== (before?.held ?? null);
    if (waiter !== before?.waiter || isHeldChanged || isShownAgain) {
      tx.publish(idleChanged.entry({ agent_id }, placement));
    }
    if (isHeldChanged) {
      const text = held ? explainHold(context, agent_id, held as Guard) : undefined;
      tx.publish(wakingHeld.entry({ agent_id, room_name: room ?? undefined, text }, placement));
    }
  });
}

function explainHold({ settings: { wake } }: Context, handle: string, guard: Guard): string {
  return guard === "hourly_cap"
    ? `${handle} is needed but left asleep: it has been woken ${wake.per_hour} times within an hour (wake.per_hour). Prompt it, or wait.`
    : `${handle} is needed but left asleep: other agents woke it ${wake.in_a_row} times and it finished no task (wake.in_a_row). Prompt it, or write to it.`;
}

/** The agent is busy or gone, so its waiter is told to stop. */
export function endWait(context: Context, handle: string, cause: "prompt" | "exit"): Promise<void> {
  return withSleepers(context, handle, async (own) => {
    if (!own) return;
    const fresh = cause === "prompt" && { streak: [], offer: null };
    await saveSleeper(context, own, { ...own, waiter: null, held: null, ...fresh });
  });
}

export async function listIdle(context: Context, grant: Grant | undefined): Promise<IdleAgent[]> {
  const now = new Date();
  return (await readSleepers(context))
    .filter(({ waiter, expiresAt, room }) => waiter && expiresAt > now && reachesRoom(grant, room))
    .map((sleeper) => ({
      agent_id: sleeper.handle,
      room: sleeper.room,
      worktree: sleeper.worktree,
      idle_since: sleeper.idleSince.toISOString(),
      takes_work: sleeper.takesWork,
      wakes_last_hour: withinHour(sleeper.wakes, now).length,
      held: sleeper.held as Guard | null,
    }));
}

export async function sweepSleepers({ db }: Context): Promise<void> {
  const lte = new Date(Date.now() - KEPT_MS);
  await db.prisma.sleeper.deleteMany({ where: { expiresAt: { lte } } });
  await db.prisma.nameUse.deleteMany({ where: { seenAt: { lte } } });
}
