import type { LogEntry } from "@/lib/bus/log-entry";
import { findRooms, type Room } from "@/lib/rooms/find-room";
import { BackgroundJob } from "@/lib/runtime/background-job";
import type { Hall } from "@/lib/runtime/hall";
import type { Service } from "@/lib/runtime/service";
import { Extractor } from "./extraction/extractor";
import { dropSpentExtractions } from "./extraction/extraction-queue";
import type { RoomGraph } from "./room-graph";
import { RoomIndexer } from "./room-indexer";
import { RulesThread } from "./rules/rules-thread";

/** Lets a burst of writes share a round. A read does not wait for it. */
const GATHER_MS = 2000;
const POLL_MS = 15_000;
const CHANGES_A_SOURCE = /"type":"(?:memory_changed|room_deleted)"|"message_type":/;

/** Follows the log, so that a write does no work for the graph. */
export class GraphService implements Service {
  readonly extractor: Extractor;

  private readonly rules: RulesThread;
  private readonly rounds: BackgroundJob;
  private readonly indexers = new Map<string, RoomIndexer>();
  /** The rooms to look at, by name. Those with no indexer yet are always looked at. */
  private readonly changed = new Set<string>();
  private poll?: NodeJS.Timeout;
  private unsubscribe?: () => void;

  constructor(private readonly hall: Hall) {
    this.rules = new RulesThread(hall.paths.app, hall.closing);
    this.extractor = new Extractor(hall);
    this.rounds = new BackgroundJob(
      () => this.runRound(),
      (error) => hall.logger.error("The graph's rooms could not be listed.", error),
    );
  }

  async start(): Promise<void> {
    this.unsubscribe = this.hall.bus.subscribe({}, (entry) => this.hear(entry));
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
    await this.hall.memory.awaitFirstScan(room);
    return this.indexerOf(room).read();
  }

  async rebuild(room: Room): Promise<RoomGraph> {
    const { prisma } = this.hall.db;
    await dropSpentExtractions(prisma, room.id);
    await prisma.graphSource.deleteMany({ where: { roomId: room.id } });
    this.indexerOf(room).forget();
    return this.read(room);
  }

  noticeChange(roomName: string): void {
    this.changed.add(roomName);
    this.rounds.runAfter(GATHER_MS);
  }

  private hear({ room, sessionId, data }: LogEntry): void {
    if (room !== null && sessionId === null && CHANGES_A_SOURCE.test(data)) this.noticeChange(room);
  }

  /** A model may have been set since, which the log does not say. */
  private lookAround(): void {
    for (const indexer of this.indexers.values()) indexer.forgetIfUnread();
    this.extractor.wake();
  }

  private async runRound(): Promise<void> {
    // Search comes first, and the two would only share the same cores.
    if (this.hall.search.isEmbedding) return this.rounds.runAfter(GATHER_MS);

    const changed = new Set(this.changed);
    this.changed.clear();
    const rooms = await findRooms(this.hall);
    for (const [id, { job }] of this.indexers) {
      if (rooms.some((room) => room.id === id)) continue;
      await job.stop();
      this.indexers.delete(id);
    }
    for (const room of rooms) {
      const isDue = changed.has(room.name) || !this.indexers.has(room.id);
      if (isDue && !this.hall.closing.aborted) await this.indexerOf(room).job.run();
    }
    this.extractor.wake();
  }

  private indexerOf(room: Room): RoomIndexer {
    const indexer = this.indexers.get(room.id) ?? new RoomIndexer(this.hall, room, this.rules);
    this.indexers.set(room.id, indexer);
    return indexer;
  }
}
