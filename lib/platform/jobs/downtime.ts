import type { Bus, Transaction } from "@/lib/platform/bus/bus";
import { Prisma } from "@/lib/platform/db/generated/client";
import { isOutage } from "@/lib/platform/errors/to-hall-error";
import type { Logger } from "@/lib/platform/log/logger";
import { BackgroundJob, type Service } from "./background-job";

/** A stretch of time in which no server of the Hall was running. */
export interface Gap {
  readonly since: Date;
  readonly ms: number;
}

/** Moves on, by the gap's length, every deadline that had not passed when it began. */
export type GapHook = (tx: Transaction, gap: Gap) => Promise<void>;

const BEAT_MS = 1000;
const SHORTEST_GAP_MS = 2 * BEAT_MS;
/** A lone server needs the stored beat only after a kill, where a few seconds too many do no harm. */
const STORE_EVERY_MS = { embedded: 5 * BEAT_MS, postgres: 0 };

/**
 * Gives back the time that passes while the Hall is asleep or stopped, in which nobody could have
 * called. It goes by the wall clock, as deadlines do: on some systems no other runs during sleep.
 */
export class Downtime implements Service {
  readonly hooks: GapHook[] = [];
  private readonly beats: BackgroundJob;
  /** Up to when time is accounted for, and when that was last tried. */
  private awakeAt = 0;
  private triedAt = 0;
  private storedAt = 0;

  constructor(
    private readonly bus: Bus,
    logger: Logger,
  ) {
    this.beats = new BackgroundJob(
      () => this.beat().finally(() => this.beats.runAfter(BEAT_MS)),
      (error) => {
        if (!isOutage(error)) logger.error("Time asleep could not be given back.", error);
      },
    );
  }

  async start(): Promise<void> {
    await this.beats.run();
  }

  async stop(): Promise<void> {
    this.storedAt = 0;
    await this.beats.run();
    await this.beats.stop();
  }

  /** To be awaited, outside any transaction, before a deadline is held against anyone. */
  async settle(): Promise<void> {
    if (Date.now() - this.triedAt > SHORTEST_GAP_MS) await this.beats.run();
  }

  private async beat(): Promise<void> {
    const now = Date.now();
    const { database } = this.bus;

    try {
      if (now - this.awakeAt > SHORTEST_GAP_MS) {
        await this.bus.transact((tx) => this.closeGap(tx, now));
        this.storedAt = now;
      } else if (Math.abs(now - this.storedAt) >= STORE_EVERY_MS[database.kind]) {
        await database.query(storeBeat(now));
        this.storedAt = now;
      }
      this.awakeAt = now;
    } finally {
      this.triedAt = now;
    }
  }

  /** The row's lock lets one server give the time back, and shows whether another was awake. */
  private async closeGap(tx: Transaction, now: number): Promise<void> {
    const [stored] = await tx.db.$queryRaw<{ at: Date }[]>`SELECT at FROM heartbeat FOR UPDATE`;
    const since = Math.max(stored?.at.getTime() ?? now, this.awakeAt);
    await tx.db.$executeRaw(storeBeat(now));
    if (now - since <= SHORTEST_GAP_MS) return;

    const gap = { since: new Date(since), ms: now - since };
    for (const hook of this.hooks) await hook(tx, gap);
  }
}

function storeBeat(now: number): Prisma.Sql {
  return Prisma.sql`
    INSERT INTO heartbeat (id, at) VALUES (1, ${new Date(now)})
    ON CONFLICT (id) DO UPDATE SET at = excluded.at`;
}
