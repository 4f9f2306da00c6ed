import { setImmediate } from "node:timers/promises";
import type { EmbeddingsContext, ModelStatus } from "@/lib/modules/embeddings";
import type { MemoryContext } from "@/lib/modules/memory";
import { BY_HAND } from "@/lib/modules/memory/contract";
import type { Room } from "@/lib/modules/rooms";
import type { Database } from "@/lib/platform/db/database";
import { Prisma } from "@/lib/platform/db/generated/client";
import { BackgroundJob, type Service, waitAtMost } from "@/lib/platform/jobs/background-job";
import type { SearchKind } from "./operations";
import type { SearchSource } from "./rank-items";
import { embedRound, LONG_NOTE_TERMS } from "./embed-round";
import { indexWords } from "./postings";
import { countMarkedNotes, readMarkedNotes } from "./read-marked-notes";

export interface SearchStatus extends ModelStatus {
  /** Files that are yet to be read, and memories that are yet to be embedded. */
  readonly index_pending: number;
}

/** Lets a burst of single writes share a round. A search does not wait for it. */
const GATHER_MS = 200;
/** A long plan is written at every tick, and need not be read as often. A search does not wait for it. */
const REREAD_MS = 1000;
/** A search waits for a backlog up to this size, and for what was just written in any case. */
const SMALL_BACKLOG = 200;
const CATCH_UP_LIMIT_MS = 10_000;
const LONG_ROUND_MS = 1500;
const POLL_MS = 15_000;
const COUNT_WAIT_MS = 50;
export interface SearchContext extends EmbeddingsContext, MemoryContext {
  readonly search: SearchService;
}

export function openSearch(uses: EmbeddingsContext & MemoryContext): SearchContext {
  return new SearchService(uses).context;
}

/** Indexes every memory's words with its commit, and gives it its vectors in the background. */
class SearchService implements Service {
  readonly context: SearchContext;
  /** What later modules hold that can be searched besides notes. */
  readonly sources = new Map<SearchKind, SearchSource>();
  private readonly readings: BackgroundJob;
  private readonly rounds: BackgroundJob;
  /** A room that a search is waiting for, which goes ahead of the others. */
  private wantedRoomId: string | undefined;
  private embeddedAt = -Infinity;
  private lastCount = 0;
  private poll: NodeJS.Timeout | undefined;

  constructor(uses: EmbeddingsContext & MemoryContext) {
    const context = (this.context = { ...uses, search: this });
    context.embeddings.onLoaded.push(() => void this.rounds.run());
    context.memory.hooks.push(async (room, changes) => {
      const { hasUnread, ...part } = await indexWords(room, changes);
      const afterCommit = (): void => {
        if (hasUnread) this.readings.runAfter(changes.length > 1 ? 0 : REREAD_MS);
        this.rounds.runAfter(changes.length > 1 ? 0 : GATHER_MS);
      };
      return { ...part, afterCommit };
    });

    this.readings = new BackgroundJob(
      async () => {
        if (await readMarkedNotes(context)) this.readings.runAfter(0);
      },
      (error) => context.logger.error("A long note's words will be indexed later.", error),
    );
    this.rounds = new BackgroundJob(
      () => this.runRound(),
      (error) => context.logger.error("Embedding failed and will be tried again.", error),
    );
  }

  /** Whether a round has found work so lately that the next is likely to be under way. */
  get isEmbedding(): boolean {
    return performance.now() - this.embeddedAt < LONG_ROUND_MS;
  }

  async start(): Promise<void> {
    const runAfter = (ms: number): void => {
      this.readings.runAfter(ms);
      this.rounds.runAfter(ms);
    };
    runAfter(GATHER_MS);
    // Finds what a failed round, or another server that has since stopped, left undone.
    this.poll = setInterval(() => runAfter(0), POLL_MS).unref();
  }

  async stop(): Promise<void> {
    clearInterval(this.poll);
    await Promise.all([this.readings.stop(), this.rounds.stop()]);
  }

  async status(): Promise<SearchStatus> {
    // In this order, a file that is indexed meanwhile is counted twice and never missed.
    const unread = this.context.memory.pending;
    let waiting: number | undefined;
    const counting = this.countWaiting().then((count) => (waiting = this.lastCount = count));
    // The embedded database makes a read wait for any transaction, and a health check must not.
    await (this.context.db.kind === "embedded" ? waitAtMost(COUNT_WAIT_MS, counting) : counting);
    // Never 0 for a count that is out of date, since callers wait for 0.
    waiting ??= Math.max(1, this.lastCount);
    return { ...this.context.embeddings.status(), index_pending: unread + waiting };
  }

  /** Waits, within reason, until the room's notes can be found by their words, and counts the rest. */
  async awaitWords(room: Room): Promise<number> {
    const { db, closing } = this.context;
    const deadline = performance.now() + CATCH_UP_LIMIT_MS;

    for (;;) {
      const unread = (await countMarkedNotes(db)).get(room.id) ?? 0;
      if (unread === 0 || performance.now() > deadline || closing.aborted) return unread;
      await waitAtMost(deadline - performance.now(), this.readings.run());
    }
  }

  /** Waits, within reason, until what a search of the room should find has its vectors. */
  async catchUp(room: Room): Promise<Corpus> {
    const deadline = performance.now() + CATCH_UP_LIMIT_MS;
    for (;;) {
      const { db } = this.context;
      const corpus = await readCorpus(db, room);
      const short = corpus.waiting - corpus.longWaiting;
      const awaited = short <= SMALL_BACKLOG ? short : await countJustWritten(db, room);
      const isOver = performance.now() > deadline || this.context.closing.aborted;
      if (awaited === 0 || isOver || !(await this.context.embeddings.whenLoaded())) return corpus;

      this.wantedRoomId = room.id;
      await waitAtMost(deadline - performance.now(), this.rounds.run());
      await setImmediate();
    }
  }

  private async countWaiting(): Promise<number> {
    const { db } = this.context;
    return db.cached(["memories"], "waiting for vectors", () =>
      db.prisma.memory.count({ where: { isEmbedded: false } }),
    );
  }

  private async runRound(): Promise<void> {
    const roomId = this.wantedRoomId;
    this.wantedRoomId = undefined;
    if (!this.context.embeddings.isLoaded && (await this.countWaiting()) === 0) return;

    const model = this.context.embeddings.ifLoaded();
    if (!model) return;
    const hasEmbedded = await embedRound(this.context, model, roomId);
    if (hasEmbedded) this.embeddedAt = performance.now();
    if (hasEmbedded || roomId !== undefined) this.rounds.runAfter(0);
  }
}

/** What ranking needs to know of a room as a whole. */
export interface Corpus {
  readonly size: number;
  readonly averageLength: number;
  /** Memories whose vectors are yet to come. */
  readonly waiting: number;
  /** Those among them that would take too long for a search to wait. */
  readonly longWaiting: number;
}

const JUST_NOW_MS = 30_000;

export function readCorpus(db: Database, room: Room): Promise<Corpus> {
  return db.cached(["memories"], `corpus ${room.id}`, () => measureCorpus(db, room));
}

async function measureCorpus(db: Database, room: Room): Promise<Corpus> {
  const rows = await db.query<Corpus>(Prisma.sql`
    SELECT count(*)::int AS size,
           greatest(avg(term_count), 1)::float8 AS "averageLength",
           count(*) FILTER (WHERE NOT is_embedded)::int AS waiting,
           count(*) FILTER (WHERE NOT is_embedded AND term_count > ${LONG_NOTE_TERMS})::int AS "longWaiting"
    FROM memories WHERE room_id = ${room.id}::uuid`);
  return rows[0] as Corpus;
}

/** The memories without vectors that were written through the Hall a moment ago. */
function countJustWritten(db: Database, room: Room): Promise<number> {
  return db.prisma.memory.count({
    where: {
      roomId: room.id,
      isEmbedded: false,
      termCount: { lte: LONG_NOTE_TERMS },
      updatedBy: { not: BY_HAND },
      updatedAt: { gt: new Date(Date.now() - JUST_NOW_MS) },
    },
  });
}
