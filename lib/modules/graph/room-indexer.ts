import { Mutex } from "async-mutex";
import type { Room } from "@/lib/modules/rooms";
import { BackgroundJob, waitAtMost } from "@/lib/platform/jobs/background-job";
import { excerptOf } from "./extraction/extraction";
import type { Facts } from "./facts";
import type { Citation } from "./graph";
import type { Material } from "./rules/read-facts";
import type { RulesThread } from "./rules/rules-thread";
import type { GraphContext } from "./service";
import { SourceCache } from "./store/source-cache";
import { among, findBacklog, readMaterial, saveSources, type SourceRow } from "./store/sources";
import type { RoomGraph } from "./walk-graph";

const BATCH = 20;
const CATCH_UP_LIMIT_MS = 10_000;
/** While calls are coming and nobody waits for the graph, it takes a small part of the time. */
const REST_RATIO = 8;
const KEEP_MS = 10 * 60 * 1000;

/** Keeps one room's rows in step with its memories and messages, and serves the graph they make. */
export class RoomIndexer {
  readonly job: BackgroundJob;
  private readonly assembling = new Mutex();
  private cache?: SourceCache;
  private readAt = 0;
  private readers = 0;
  private pending = 0;

  constructor(
    private readonly context: GraphContext,
    readonly room: Room,
    private readonly rules: RulesThread,
  ) {
    this.job = new BackgroundJob(
      () => this.catchUp(),
      (error) => {
        if (!context.closing.aborted)
          context.logger.error(`${room.name}: the graph fell behind.`, error);
      },
    );
  }

  /** Holds whatever was written before the call, unless the backlog is too long to wait for. */
  async read(): Promise<RoomGraph> {
    this.readAt = Date.now();
    this.readers += 1;
    await waitAtMost(CATCH_UP_LIMIT_MS, this.job.run());
    this.readers -= 1;
    const { pending } = this;
    const cache = (this.cache ??= new SourceCache(this.context.db, this.room.id));
    const graph = await this.assembling.runExclusive(() => cache.read(this.context.llm.name));
    return { ...graph, pending };
  }

  /** Frees the graph's memory if nobody has asked for it lately. */
  forgetIfUnread(): void {
    if (Date.now() - this.readAt > KEEP_MS) this.forget();
  }

  forget(): void {
    this.cache = undefined;
  }

  private async catchUp(): Promise<void> {
    const { db, closing, graph } = this.context;
    const { unread, gone } = await findBacklog(db, this.room.id);
    this.pending = unread.length;
    if (unread.length + gone.length === 0) return;

    for (let at = 0; at < gone.length; at += 10 * BATCH) {
      const where = among(this.room.id, gone.slice(at, at + 10 * BATCH));
      await this.step(() => db.prisma.graphSource.deleteMany({ where }));
    }
    while (unread.length > 0 && !closing.aborted) {
      await this.step(() => this.readBatch(unread.splice(0, BATCH)));
      this.pending = unread.length;
    }
    graph.extractor.wake();
  }

  private async step(work: () => Promise<unknown>): Promise<void> {
    await this.context.pacer.step(work, this.readers > 0 ? 0 : REST_RATIO);
  }

  private async readBatch(sources: readonly Citation[]): Promise<void> {
    const { prisma } = this.context.db;
    const rows: SourceRow[] = [];
    for (const material of await readMaterial(prisma, this.room.id, sources)) {
      const { type, ref, hash } = material;
      const facts = await this.readFacts(material);
      rows.push({ type, ref, hash, facts, text_hash: excerptOf(material)?.hash ?? null });
    }
    await saveSources(prisma, this.room.id, rows);
  }

  /** One source that the rules choke on must not hold up the rest. */
  private async readFacts(material: Material): Promise<string> {
    try {
      return await this.rules.read(material);
    } catch (error) {
      if (this.context.closing.aborted) throw error;
      this.context.logger.error(
        `${this.room.name}: the graph could not read ${material.ref}.`,
        error,
      );
      return JSON.stringify({ label: material.ref, statements: [], phrases: [] } satisfies Facts);
    }
  }
}
