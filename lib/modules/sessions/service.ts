import type { AccessContext } from "@/lib/modules/access";
import type { GraphContext } from "@/lib/modules/graph";
import type { MessagesContext } from "@/lib/modules/messages";
import type { PlanContext } from "@/lib/modules/plan";
import type { RoomsContext } from "@/lib/modules/rooms";
import { type Service, waitAtMost } from "@/lib/platform/jobs/background-job";
import { advanceSession } from "./advance-session";
import { extendDeadlines } from "./extend-deadlines";
import { replyByMessage } from "./cast-reply";
import { MediatorThread } from "./mediator/mediator-thread";
import { endLiveSession } from "./steer-session";
import { awaitsHall, type StoredSession } from "./store/stored-session";
import { reviewChat } from "./table/review-chat";

const RETRY_MS = 2000;
/** Bounds the harm of a clock that jumps, or of a laptop that sleeps through a timer. */
const LONGEST_SLEEP_MS = 30_000;
const LONGEST_SETTLE_MS = 10_000;

type Uses = RoomsContext & AccessContext & MessagesContext & GraphContext & PlanContext;

export interface SessionsContext extends Uses {
  readonly sessions: SessionService;
}

export function openSessions(uses: Uses): SessionsContext {
  const { context } = new SessionService(uses);
  uses.beforeRoomDeletion.push((room) => endLiveSession(context, room, "The room was deleted."));
  uses.downtime.hooks.push((tx, gap) => extendDeadlines(context, tx, gap));
  uses.beforePost.push(
    async (channel, { sender_handle: sender, content, message_type }, caller) => {
      await reviewChat(context, channel, { sender, content });
      if (message_type === "direct")
        await replyByMessage(context, channel, { sender, content }, caller);
    },
  );
  return context;
}

/** Keeps live sessions moving. It holds no state of theirs: what is due, and when, is a column. */
class SessionService implements Service {
  readonly context: SessionsContext;

  private readonly mediator: MediatorThread;
  private readonly running = new Set<Promise<unknown>>();
  private readonly advancing = new Set<string>();
  private alarm?: { at: number; timer: NodeJS.Timeout };
  private unsubscribe?: () => void;

  constructor(uses: Uses) {
    this.context = { ...uses, sessions: this };
    this.mediator = new MediatorThread(uses.paths.app);
  }

  async start(): Promise<void> {
    // A change on any server may have brought a deadline nearer.
    this.unsubscribe = this.context.bus.subscribe({}, (entry) => {
      if (entry.sessionId !== null) this.lookAt(Date.now() + 100);
    });
    this.lookAt(Date.now());
  }

  async stop(): Promise<void> {
    this.unsubscribe?.();
    clearTimeout(this.alarm?.timer);
    await this.mediator.stop();
    while (this.running.size > 0) await Promise.allSettled(this.running);
  }

  /** On one server at a time, so that no mediation or call to the model is paid for twice. */
  advance(id: string): Promise<StoredSession | undefined> {
    const { context, mediator } = this;
    const work = (): Promise<StoredSession | undefined> => advanceSession(context, mediator, id);
    return this.track(context.db.withLock(`session:${id}`, work, context.closing));
  }

  /**
   * Lets a request answer with what its change led to. The change is committed, so work that fails
   * or is slow is left to the background and never turns it into an error.
   */
  async settle(stored: StoredSession): Promise<StoredSession> {
    if (!awaitsHall(stored.session)) return stored;
    let settled: StoredSession | undefined;
    const work = this.advanceOrLog(stored.id).then((result) => (settled = result));
    await waitAtMost(LONGEST_SETTLE_MS, work);
    return settled ?? stored;
  }

  private advanceOrLog(id: string): Promise<StoredSession | undefined> {
    return this.advance(id).catch((error: unknown) => {
      if (this.context.closing.aborted) return undefined;
      this.context.logger.error(`Session ${id} could not go on; trying again.`, error);
      return undefined;
    });
  }

  private lookAt(at: number): void {
    if (this.context.closing.aborted || (this.alarm && this.alarm.at <= at)) return;
    clearTimeout(this.alarm?.timer);
    const look = (): void => {
      this.alarm = undefined;
      this.track(this.advanceWhatIsDue()).catch((error: unknown) => {
        this.context.logger.error("The live sessions could not be read; trying again.", error);
        this.lookAt(Date.now() + RETRY_MS);
      });
    };
    this.alarm = { at, timer: setTimeout(look, at - Date.now()) };
  }

  private async advanceWhatIsDue(): Promise<void> {
    const live = await this.context.db.prisma.session.findMany({
      where: { isLive: true },
      select: { id: true, dueAt: true },
    });
    const now = Date.now();
    this.lookAt(now + LONGEST_SLEEP_MS);
    for (const { id, dueAt } of live) {
      const due = dueAt?.getTime() ?? now;
      this.lookAt(due > now ? due : now + RETRY_MS);
      if (due > now || this.advancing.has(id)) continue;
      this.advancing.add(id);
      void this.advanceOrLog(id).finally(() => this.advancing.delete(id));
    }
  }

  private track<T>(work: Promise<T>): Promise<T> {
    const tracked = work.finally(() => this.running.delete(tracked));
    this.running.add(tracked);
    return tracked;
  }
}
