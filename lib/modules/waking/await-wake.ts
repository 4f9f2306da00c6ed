import { type InboxContext, peekInbox, STIRRING_TYPES } from "@/lib/modules/inbox";
import type { Item } from "@/lib/modules/inbox/contract";
import { addressOf } from "@/lib/modules/messages/contract";
import { byUrgency, isReadyFor, readPlan } from "@/lib/modules/plan";
import type { Task } from "@/lib/modules/plan/contract";
import { findRoom } from "@/lib/modules/rooms";
import { longPoll } from "@/lib/platform/bus/follow";
import type { Sleeper } from "@/lib/platform/db/generated/client";
import type { Caller } from "@/lib/platform/operations/caller";
import type { OutputOf, ParsedInputOf } from "@/lib/platform/operations/define";
import { decide, type Need, type Situation } from "./decide";
import { type awaitWake, idleChanged } from "./operations";
import { readSleepers, saveSleeper, withSleepers } from "./sleepers";

type Wait = ParsedInputOf<typeof awaitWake>;
type Answer = OutputOf<typeof awaitWake>;

/** Time for a waiter to call again before it is taken for dead. */
const GRACE_S = 10;
/** Time for a woken agent to take its task before another is woken for it. */
const OFFER_MS = 120_000;

const WAITING: Answer = { outcome: "waiting" };
const REPLACED: Answer = { outcome: "replaced" };

export async function waitUntilNeeded(
  context: InboxContext,
  wait: Wait,
  caller: Caller,
): Promise<Answer> {
  if (!(await register(context, wait, caller))) return REPLACED;

  const { signal } = caller;
  const answer = await longPoll(context.bus, {
    filter: { types: [...STIRRING_TYPES, idleChanged.type] },
    timeoutS: wait.timeout_s,
    signal,
    read: () => look(context, wait, caller),
    isAnswer: ({ outcome }) => outcome !== "waiting",
  });
  if (signal.aborted && !context.closing.aborted) await expire(context, wait);
  return answer;
}

/** False for a waiter that another has replaced, or whose agent has been busy since. */
function register(context: InboxContext, wait: Wait, { workplace }: Caller): Promise<boolean> {
  return withSleepers(context, wait.handle, async (own) => {
    const isSame = own?.waiter === wait.waiter;
    if (own && !isSame && !wait.is_new) return false;

    const now = new Date();
    await saveSleeper(context, own, {
      ...(own ?? { held: null, wakes: [], streak: [], items: [], tasks: [] }),
      name: addressOf(wait.handle),
      handle: wait.handle,
      waiter: wait.waiter,
      expiresAt: new Date(now.getTime() + (wait.timeout_s + GRACE_S) * 1000),
      idleSince: isSame ? own.idleSince : now,
      room: wait.room ?? null,
      worktree: workplace?.callerRoot ?? workplace?.root ?? null,
      takesWork: wait.work,
      // It is idle again, so the task that it was woken for is taken or refused.
      offer: null,
    });
    return true;
  });
}

/** A waiter that has hung up can wake nobody, unless it calls again. */
function expire(context: InboxContext, { handle, waiter }: Wait): Promise<void> {
  return withSleepers(context, handle, async (own) => {
    if (own?.waiter !== waiter) return;
    const expiresAt = new Date();
    await saveSleeper(context, { ...own, expiresAt }, { ...own, expiresAt });
  });
}

/** Most looks find nothing, so the lock is taken only to change something. */
async function look(context: InboxContext, wait: Wait, caller: Caller): Promise<Answer> {
  const sleepers = await readSleepers(context);
  const seen = sleepers.find(({ name }) => name === addressOf(wait.handle));
  if (seen?.waiter !== wait.waiter) return REPLACED;

  const found = await findSituation(context, seen, caller);
  const decideFor = (own: Sleeper, all: readonly Sleeper[]): ReturnType<typeof decide> =>
    decide(own, { ...found, offered: offersIn(all, found.now) }, context.settings.wake);
  const first = decideFor(seen, sleepers);
  if (first.outcome === "waiting" && first.held === seen.held) return WAITING;

  return withSleepers(context, wait.handle, async (own, all) => {
    if (own?.waiter !== wait.waiter) return REPLACED;
    if (caller.signal.aborted) return WAITING;
    const decision = decideFor(own, all);
    if (decision.outcome === "waiting") {
      await saveSleeper(context, own, { ...own, held: decision.held });
      return WAITING;
    }
    const { spending, offer } = decision;
    await saveSleeper(context, own, { ...own, ...spending, offer, waiter: null, held: null });
    return { outcome: "wake", reason: offer ? "task" : "inbox" };
  });
}

async function findSituation(
  context: InboxContext,
  sleeper: Sleeper,
  caller: Caller,
): Promise<Omit<Situation, "offered">> {
  const { handle, takesWork, wakes } = sleeper;
  const reader = await context.directory.readerOf(handle, caller);
  const filter = { needs: true, known: sleeper.items };
  const { items } = await peekInbox(
    context,
    reader,
    { timeoutS: 0, signal: caller.signal },
    filter,
  );
  const { person } = context.directory.names;

  const room = sleeper.room ? await findRoom(context, sleeper.room) : undefined;
  const tasks: readonly Task[] = room ? (await readPlan(context, room)).tasks : [];
  const isFree = takesWork && !tasks.some((task) => task.claimed_by === handle);
  const ready = isFree ? byUrgency(tasks.filter((task) => isReadyFor(task, handle))) : [];
  const wokenAt = wakes.at(-1) ?? new Date(0);
  return {
    now: new Date(),
    needs: items.map((item) => toNeed(item, person)),
    ready: ready.map(({ uid }) => uid),
    hasProgressed: tasks.some(
      (task) => task.done_by === handle && new Date(task.done_at ?? 0) > wokenAt,
    ),
  };
}

function toNeed({ id, kind, from }: Item, person: readonly string[]): Need {
  // A session's item is known by its kind, its session and its round.
  const session =
    kind === "join" || kind === "turn" ? id.split(":").slice(1, 4).join(":") : undefined;
  return { id, subject: session ?? id, isFromPerson: person.includes(addressOf(from ?? "")) };
}

function offersIn(sleepers: readonly Sleeper[], now: Date): string[] {
  return sleepers.flatMap(({ offer, wakes }) =>
    offer && now.getTime() - (wakes.at(-1)?.getTime() ?? 0) < OFFER_MS ? offer : [],
  );
}
