import type { Database, Queries } from "@/lib/platform/db/database";
import { asOneStatement, type Steps } from "@/lib/platform/db/steps";
import { type LogEntry, type LogFilter, matches, type NewLogEntry } from "@/lib/platform/events";
import type { Logger } from "@/lib/platform/log/logger";
import { appendEntries, appendWith, LOG_CHANNEL, readEntries, readHead } from "./log";

export interface Transaction {
  readonly db: Queries;
  /** The entry commits with the transaction, or not at all. */
  publish(entry: NewLogEntry): void;
}

/** The changes that follow from a commit's entries. It must be quick, and cannot query. */
export type Derivation = (entries: readonly NewLogEntry[]) => Steps;

interface Subscription {
  readonly filter: LogFilter;
  readonly listener: (entry: LogEntry) => void;
}

const RETRY_MS = 1000;

/** Writes changes with their log entries, and tells this process's listeners of every commit. */
export class Bus {
  private readonly subscriptions = new Set<Subscription>();
  private readonly derivations: Derivation[] = [];
  private delivered = 0;
  private delivery: Promise<void> = Promise.resolve();
  private isCatchUpQueued = false;
  private isStopped = false;

  constructor(
    readonly database: Database,
    private readonly logger: Logger,
  ) {}

  async start(): Promise<void> {
    this.delivered = await readHead(this.database.prisma);
    await this.database.listen(LOG_CHANNEL, () => this.catchUp());
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    await this.delivery;
  }

  /**
   * Inside `work`, query through `tx.db` alone: the outer client would wait for ever on PGlite. It
   * resolves once the change is on the disk, unless it is one that a power cut `mayLose`.
   */
  async transact<T>(work: (tx: Transaction) => Promise<T>, { mayLose = false } = {}): Promise<T> {
    const { prisma, kind } = this.database;
    const published: NewLogEntry[] = [];
    const { value, stored } = await prisma.$transaction(async (db) => {
      const value = await work({ db, publish: (entry) => published.push(entry) });
      const derived = this.stepsFor(published);
      if (Object.keys(derived).length > 0) await db.$executeRaw(asOneStatement(derived));
      return {
        value,
        stored: published.length > 0 ? await appendEntries(db, published, kind) : [],
      };
    });
    const delivered = this.deliverOwn(stored);
    // A disk that has failed is reported to the next caller.
    if (mayLose) delivered.catch(() => {});
    else await delivered;
    return value;
  }

  /** `transact` for a change of one statement, at a fraction of the cost on the embedded database. */
  async commit(steps: Steps, entries: readonly NewLogEntry[]): Promise<void> {
    if (this.database.kind === "embedded") {
      const all = { ...steps, ...this.stepsFor(entries) };
      return this.deliverOwn(await appendWith(this.database, all, entries));
    }
    await this.transact(async (tx) => {
      await tx.db.$executeRaw(asOneStatement(steps));
      for (const entry of entries) tx.publish(entry);
    });
  }

  /** For news that no row records. */
  async publish(entry: NewLogEntry): Promise<void> {
    await this.transact(async (tx) => tx.publish(entry));
  }

  /** Has every commit of this process make these changes too, so that neither exists alone. */
  derive(derivation: Derivation): void {
    this.derivations.push(derivation);
  }

  /** Hears each matching entry once and in order, whichever server wrote it. */
  subscribe(filter: LogFilter, listener: (entry: LogEntry) => void): () => void {
    const subscription = { filter, listener };
    this.subscriptions.add(subscription);
    return () => this.subscriptions.delete(subscription);
  }

  /** Resolves once this process's listeners have heard what it has committed so far. */
  async flush(): Promise<void> {
    await this.database.sync();
    await this.delivery;
  }

  private stepsFor(entries: readonly NewLogEntry[]): Steps {
    return Object.fromEntries(this.derivations.flatMap((each) => Object.entries(each(entries))));
  }

  /**
   * Nobody hears of a change that a power cut could still take back. What this process has just
   * committed need not be read back, unless something came before it.
   */
  private async deliverOwn(entries: readonly LogEntry[]): Promise<void> {
    await this.database.sync();
    for (const entry of entries) {
      if (entry.id === this.delivered + 1) this.deliver(entry);
      else if (entry.id > this.delivered) return this.catchUp();
    }
  }

  /** Commits that arrive during a read share the next one. */
  private catchUp(): void {
    if (this.isCatchUpQueued || this.isStopped) return;
    this.isCatchUpQueued = true;
    this.delivery = this.delivery.then(async () => {
      this.isCatchUpQueued = false;
      try {
        await this.deliverNewEntries();
      } catch (error) {
        this.logger.error("The log could not be read; trying again.", error);
        setTimeout(() => this.catchUp(), RETRY_MS).unref();
      }
    });
  }

  private async deliverNewEntries(): Promise<void> {
    const { entries, hasMore } = await readEntries(this.database, {}, this.delivered);
    await this.database.sync();
    for (const entry of entries) if (entry.id > this.delivered) this.deliver(entry);
    if (hasMore) this.catchUp();
  }

  private deliver(entry: LogEntry): void {
    this.delivered = entry.id;
    for (const { filter, listener } of this.subscriptions) {
      if (matches(entry, filter)) listener(entry);
    }
  }
}
