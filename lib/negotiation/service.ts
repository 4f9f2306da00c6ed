import { waitAtMost } from "@/lib/runtime/background-job";
import type { Hall } from "@/lib/runtime/hall";
import type { Service } from "@/lib/runtime/service";
import { advanceSession } from "./advance-session";
import { MediatorThread } from "./mediator/mediator-thread";
import { TopicVectors } from "./priors/topic-vectors";
import { awaitsHall, type StoredSession } from "./store/stored-session";

const RETRY_MS = 2000;
/** Bounds the harm of a clock that jumps, or of a laptop that sleeps through a timer. */
const LONGEST_SLEEP_MS = 30_000;
const LONGEST_SETTLE_MS = 10_000;

/** Keeps live sessions moving. It holds no state of theirs: what is due, and when, is a column. */
export class NegotiationService implements Service {
  readonly topics: TopicVectors;

  private readonly mediator: MediatorThread;
  private readonly running = new Set<Promise<unknown>>();
  private readonly advancing = new Set<string>();
  private alarm?: { at: number; timer: NodeJS.Timeout };
  private unsubscribe?: () => void;

  constructor(private readonly hall: Hall) {
    this.mediator = new MediatorThread(hall.paths.app);
    this.topics = new TopicVectors(hall);
  }

  async start(): Promise<void> {
    // A change on any server may have brought a deadline nearer.
    this.unsubscribe = this.hall.bus.subscribe({}, (entry) => {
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
    const { hall, mediator } = this;
    const work = (): Promise<StoredSession | undefined> => advanceSession(hall, mediator, id);
    return this.track(hall.db.withLock(`session:${id}`, work, hall.closing));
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
      if (this.hall.closing.aborted) return undefined;
      this.hall.logger.error(`Session ${id} could not go on; trying again.`, error);
      return undefined;
    });
  }

  private lookAt(at: number): void {
    if (this.hall.closing.aborted || (this.alarm && this.alarm.at <= at)) return;
    clearTimeout(this.alarm?.timer);
    const look = (): void => {
      this.alarm = undefined;
      this.track(this.advanceWhatIsDue()).catch((error: unknown) => {
        this.hall.logger.error("The live sessions could not be read; trying again.", error);
        this.lookAt(Date.now() + RETRY_MS);
      });
    };
    this.alarm = { at, timer: setTimeout(look, at - Date.now()) };
  }

  private async advanceWhatIsDue(): Promise<void> {
    const live = await this.hall.db.prisma.session.findMany({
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
