import type { LlmContext } from "@/lib/modules/llm";
import { memoryChanged } from "@/lib/modules/memory/contract";
import { MESSAGE_ENTRY } from "@/lib/modules/messages/contract";
import { findRooms, type Room } from "@/lib/modules/rooms";
import { roomDeleted } from "@/lib/modules/rooms/contract";
import type { SearchContext } from "@/lib/modules/search";
import type { LogEntry } from "@/lib/platform/events";
import { BackgroundJob, type Service } from "@/lib/platform/jobs/background-job";
import { dropSpentExtractions, Extractor } from "./extraction/extractor";
import { RoomIndexer } from "./room-indexer";
import { RulesThread } from "./rules/rules-thread";
import type { RoomGraph } from "./walk-graph";

/** Lets a burst of writes share a round. A read does not wait for it. */
const GATHER_MS = 2000;
const POLL_MS = 15_000;
const CHANGE_A_SOURCE = [memoryChanged.type, roomDeleted.type, MESSAGE_ENTRY];

export interface GraphContext extends LlmContext, SearchContext {
  readonly graph: GraphService;
}

export function openGraph(uses: LlmContext & SearchContext): GraphContext {
  return new GraphService(uses).context;
}

/** Follows the log, so that a write does no work for the graph. */
class GraphService implements Service {
  readonly context: GraphContext;
  readonly extractor: Extractor;

  private readonly rules: RulesThread;
  private readonly rounds: BackgroundJob;
  private readonly indexers = new Map<string, RoomIndexer>();
  /** The rooms to look at, by name. Those with no indexer yet are always looked at. */
  private readonly changed = new Set<string>();
  private poll?: NodeJS.Timeout;
  private unsubscribe?: () => void;

  constructor(uses: LlmContext & SearchContext) {
    const context = (this.context = { ...uses, graph: this });
    this.rules = new RulesThread(context.paths.app, context.closing);
    this.extractor = new Extractor(context);
    this.rounds = new BackgroundJob(
      () => this.runRound(),
      (error) => context.logger.error("The graph's rooms could not be listed.", error),
    );
  }

  async start(): Promise<void> {
    this.unsubscribe = this.context.bus.subscribe({ types: CHANGE_A_SOURCE }, (entry) =>
      this.hear(entry),
    );
    this.rounds.runAfter(GATHER_MS);
    this.poll = setInterval(() => this.lookAround(), POLL_MS).unref();
  }

  async stop(): Promise<void> {
    this.unsubscribe?.();
    clearInterval(this.poll);
    await Promise.all([this.rules.retire(), this.rounds.stop(), this.extractor.job.stop()]);
    await Promise.all([...this.indexers.values()].map(({ job }) => job.stop()));
  }

  async read(room: Room): Promise<RoomGraph> {
    await this.context.memory.awaitFirstScan(room);
    return this.indexerOf(room).read();
  }

  async rebuild(room: Room): Promise<RoomGraph> {
    const { prisma } = this.context.db;
    await dropSpentExtractions(prisma, room.id);
    await prisma.graphSource.deleteMany({ where: { roomId: room.id } });
    this.indexerOf(room).forget();
    return this.read(room);
  }

  noticeChange(roomName: string): void {
    this.changed.add(roomName);
    this.rounds.runAfter(GATHER_MS);
  }

  private hear({ room, sessionId }: LogEntry): void {
    if (room !== null && sessionId === null) this.noticeChange(room);
  }

  /** A model may have been set since, which the log does not say. */
  private lookAround(): void {
    for (const indexer of this.indexers.values()) indexer.forgetIfUnread();
    this.extractor.wake();
  }

  private async runRound(): Promise<void> {
    // Search comes first, and the two would only share the same cores.
    if (this.context.search.isEmbedding) return this.rounds.runAfter(GATHER_MS);

    const changed = new Set(this.changed);
    this.changed.clear();
    const rooms = await findRooms(this.context);
    for (const [id, { job }] of this.indexers) {
      if (rooms.some((room) => room.id === id)) continue;
      await job.stop();
      this.indexers.delete(id);
    }
    for (const room of rooms) {
      const isDue = changed.has(room.name) || !this.indexers.has(room.id);
      if (isDue && !this.context.closing.aborted) await this.indexerOf(room).job.run();
    }
    this.extractor.wake();
  }

  private indexerOf(room: Room): RoomIndexer {
    const indexer = this.indexers.get(room.id) ?? new RoomIndexer(this.context, room, this.rules);
    this.indexers.set(room.id, indexer);
    return indexer;
  }
}
