import { setImmediate } from "node:timers/promises";
import type { Room } from "@/lib/rooms/find-room";
import { BackgroundJob, waitAtMost } from "@/lib/runtime/background-job";
import type { Hall } from "@/lib/runtime/hall";
import type { Service } from "@/lib/runtime/service";
import { type Corpus, readCorpus } from "./corpus";
import { embedRound } from "./embed-round";
import { Model, type ModelStatus } from "./model/model";

export interface SearchStatus extends ModelStatus {
  /** Files that are yet to be read, and memories that are yet to be embedded. */
  readonly index_pending: number;
}

/** Lets a burst of single writes share a round. A search does not wait for it. */
const GATHER_MS = 200;
/** A search waits for a backlog up to this size, and for what was just written in any case. */
const SMALL_BACKLOG = 200;
const CATCH_UP_LIMIT_MS = 10_000;
const LONG_ROUND_MS = 1500;
const POLL_MS = 15_000;
const MAX_QUERY_LENGTH = 4000;

/** Owns the embedding model, and gives every memory its vectors in the background. */
export class SearchService implements Service {
  readonly model: Model;
  private readonly rounds: BackgroundJob;
  /** A room that a search is waiting for, which goes ahead of the others. */
  private wantedRoomId: string | undefined;
  private embeddedAt = -Infinity;
  private poll: NodeJS.Timeout | undefined;

  constructor(private readonly hall: Hall) {
    this.model = new Model(hall, () => void this.rounds.run());
    this.rounds = new BackgroundJob(
      () => this.runRound(),
      (error) => hall.logger.error("Embedding failed and will be tried again.", error),
    );
  }

  /** Whether a round has found work so lately that the next is likely to be under way. */
  get isEmbedding(): boolean {
    return performance.now() - this.embeddedAt < LONG_ROUND_MS;
  }

  async start(): Promise<void> {
    this.rounds.runAfter(GATHER_MS);
    // Finds what a failed round, or another server that has since stopped, left undone.
    this.poll = setInterval(() => this.rounds.runAfter(0), POLL_MS).unref();
  }

  async stop(): Promise<void> {
    clearInterval(this.poll);
    await Promise.all([this.rounds.stop(), this.model.stop()]);
  }

  async status(): Promise<SearchStatus> {
    // In this order, a file that is indexed meanwhile is counted twice and never missed.
    const unread = this.hall.memory.pending;
    const waiting = await this.countWaiting();
    return { ...this.model.status(), index_pending: unread + waiting };
  }

  /** A unit vector, or undefined while the model cannot be had. */
  async embed(text: string): Promise<Float32Array | undefined> {
    const model = await this.model.whenLoaded();
    return model?.embed(text.slice(0, MAX_QUERY_LENGTH), true);
  }

  /** To be called once a change to a room's memories has committed. */
  noticeChanges(count: number): void {
    this.rounds.runAfter(count > 1 ? 0 : GATHER_MS);
  }

  /** Waits, within reason, until what a search of the room should find has its vectors. */
  async catchUp(room: Room): Promise<Corpus> {
    const deadline = performance.now() + CATCH_UP_LIMIT_MS;
    for (;;) {
      const corpus = await readCorpus(this.hall.db, room);
      const awaited = corpus.waiting <= SMALL_BACKLOG ? corpus.waiting : corpus.justWritten;
      const isOver = performance.now() > deadline || this.hall.closing.aborted;
      if (awaited === 0 || isOver || !(await this.model.whenLoaded())) return corpus;

      this.wantedRoomId = room.id;
      await waitAtMost(deadline - performance.now(), this.rounds.run());
      await setImmediate();
    }
  }

  private async countWaiting(): Promise<number> {
    return this.hall.db.prisma.memory.count({ where: { isEmbedded: false } });
  }

  private async runRound(): Promise<void> {
    const roomId = this.wantedRoomId;
    this.wantedRoomId = undefined;
    if (!this.model.isLoaded && (await this.countWaiting()) === 0) return;

    const model = this.model.ifLoaded();
    if (!model) return;
    const hasEmbedded = await embedRound(this.hall, model, roomId);
    if (hasEmbedded) this.embeddedAt = performance.now();
    if (hasEmbedded || roomId !== undefined) this.rounds.runAfter(0);
  }
}
