import { findRooms, type Room, type RoomsContext } from "@/lib/modules/rooms";
import { LRUCache } from "lru-cache";
import type { Context } from "@/lib/platform/context";
import { errorMessage } from "@/lib/platform/errors/system-error";
import { BackgroundJob, type Service, waitAtMost } from "@/lib/platform/jobs/background-job";
import type { CommitHook, SupersessionHook } from "./hooks";
import { isHidden } from "./key";
import { expireDeleted } from "./store/past-versions";
import { FolderWatcher } from "./watch/folder-watcher";
import { RoomFollower } from "./watch/room-follower";

const SETTLE_MS = 150;
/** Long enough to index a room of the usual size. A larger one is read as it fills. */
const FIRST_SCAN_WAIT_MS = 3000;
const MAX_READS_KEPT = 20_000;

export interface MemoryContext extends Context {
  readonly memory: MemoryService;
}

export function openMemory(uses: RoomsContext): MemoryContext {
  return new MemoryService(uses).context;
}

/** Follows every room's folder: a scan at the start, a watcher, and a slow rescan. */
class MemoryService implements Service {
  readonly context: MemoryContext;
  readonly hooks: CommitHook[] = [];
  readonly onSuperseded: SupersessionHook[] = [];
  /** Run before a room is exported, to put into its files what only the index knows. */
  readonly beforeExport: ((room: Room, author: string) => Promise<void>)[] = [];
  /** Who has read which text. To lose one costs no more than a needless warning. */
  private readonly reads = new LRUCache<string, true>({ max: MAX_READS_KEPT });
  private readonly followers = new Map<string, RoomFollower>();
  /** Rooms whose folders may have been replaced, which leaves their watches on the old ones. */
  private readonly touched = new Set<string>();
  private readonly watcher: FolderWatcher;
  private readonly roomChanges: BackgroundJob;
  private readonly rescans: BackgroundJob;
  private isStopped = false;

  constructor(uses: RoomsContext) {
    const context = (this.context = { ...uses, memory: this });
    uses.releaseRoomFolder.push((room) => this.followerOf(room)?.unwatch());
    const onError = (error: unknown): void =>
      context.logger.error("Upkeep of the index failed.", error);
    this.roomChanges = new BackgroundJob(() => this.followRooms(), onError);
    this.rescans = new BackgroundJob(() => this.rescan(), onError);
    this.watcher = new FolderWatcher(
      context.paths.rooms,
      (name) => {
        if (isHidden(name)) return;
        this.touched.add(name);
        this.roomChanges.runAfter(SETTLE_MS);
      },
      (error) => context.logger.warn(`New rooms will be found by rescans: ${errorMessage(error)}`),
    );
  }

  /** How many files are known to be waiting for the index. */
  get pending(): number {
    const inRooms = [...this.followers.values()].map(({ pending }) => pending);
    return inRooms.reduce((sum, pending) => sum + pending, this.touched.size);
  }

  async start(): Promise<void> {
    await this.roomChanges.run();
    this.rescans.runAfter(this.context.settings.memory.rescan_s * 1000);
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    this.watcher.close();
    await Promise.all([this.rescans.stop(), this.roomChanges.stop()]);
    await Promise.all([...this.followers.values()].map((follower) => follower.stop()));
  }

  noteRead(handle: string, hash: string): void {
    this.reads.set(`${hash} ${handle}`, true);
  }

  hasRead(handle: string, hash: string): boolean {
    return this.reads.has(`${hash} ${handle}`);
  }

  followerOf({ id }: Room): RoomFollower | undefined {
    return this.followers.get(id);
  }

  follow(room: Room): RoomFollower {
    const follower = this.followers.get(room.id) ?? new RoomFollower(this.context, room);
    this.followers.set(room.id, follower);
    if (this.isStopped) void follower.stop();
    return follower;
  }

  /** So that a room which has just appeared, or lost its database, does not seem empty. */
  async awaitFirstScan(room: Room): Promise<void> {
    const { startedAt, firstScan } = this.follow(room);
    await waitAtMost(startedAt + FIRST_SCAN_WAIT_MS - performance.now(), firstScan);
  }

  private async followRooms(): Promise<void> {
    this.watcher.add("");
    const earlier = [...this.followers];
    const rooms = await findRooms(this.context);

    for (const room of rooms) {
      if (this.touched.has(room.name)) this.followers.get(room.id)?.rescan();
      this.follow(room);
    }
    this.touched.clear();

    const ids = new Set(rooms.map(({ id }) => id));
    for (const [id, follower] of earlier.filter(([id]) => !ids.has(id))) {
      this.followers.delete(id);
      await follower.stop();
    }
  }

  private async rescan(): Promise<void> {
    this.rescans.runAfter(this.context.settings.memory.rescan_s * 1000);
    await this.roomChanges.run();
    for (const follower of this.followers.values()) follower.rescan();
    await expireDeleted(this.context);
  }
}
