import { existsSync } from "node:fs";
import type { Room } from "@/lib/modules/rooms";
import { HallError } from "@/lib/platform/errors/hall-error";
import { errorMessage } from "@/lib/platform/errors/system-error";
import { isOutage } from "@/lib/platform/errors/to-hall-error";
import { BackgroundJob } from "@/lib/platform/jobs/background-job";
import { describeProblem, type Problem } from "../format/note-file";
import { findKeyFault, keyOfFile } from "../key";
import type { MemoryContext } from "../service";
import { KeyLocator } from "../store/key-locator";
import { type Target, withMemoryFiles } from "../store/sync-files";
import { FolderWatcher } from "./folder-watcher";
import { indexTargets, type Tally } from "./index-targets";
import { type Scan, scanFolder } from "./scan-folder";

/** Long enough for an editor to finish a save in several steps. */
const SETTLE_MS = 150;
const RETRY_MS = 1000;

/** Keeps one room's index in step with its folder. */
export class RoomFollower {
  readonly startedAt = performance.now();
  readonly firstScan: Promise<void>;

  private readonly watcher: FolderWatcher;
  private readonly changed = new Set<string>();
  private readonly warned = new Set<string>();
  /** Each pass under way, with how many files it has yet to read. */
  private readonly passes = new Set<{ remaining: number }>();
  private readonly stopping = new AbortController();
  // Two jobs, so that an edit is not held up by a scan of thousands.
  private readonly scans: BackgroundJob;
  private readonly edits: BackgroundJob;

  constructor(
    private readonly context: MemoryContext,
    readonly room: Room,
  ) {
    const onError = (error: unknown): Promise<void> => this.fail(error);
    this.scans = new BackgroundJob(() => this.scanRoom(), onError);
    this.edits = new BackgroundJob(() => this.indexEdits(), onError);
    this.watcher = new FolderWatcher(
      room.dir,
      (entry) => this.notice(entry),
      (error) => this.warn(`changes will be found by rescans alone: ${errorMessage(error)}`),
    );
    this.firstScan = this.scans.run();
  }

  /** At least 1 while anything on the disk may be missing from the index. */
  get pending(): number {
    return [...this.passes].reduce((sum, { remaining }) => sum + remaining, this.changed.size);
  }

  rescan(): void {
    void this.scans.run();
  }

  async reindex(): Promise<Tally> {
    return this.pass(() => this.scan("", true), true);
  }

  async stop(): Promise<void> {
    this.stopping.abort(new HallError("unavailable", "Indexing was stopped. Try again."));
    this.watcher.close();
    await Promise.all([this.scans.stop(), this.edits.stop()]);
  }

  private notice(entry: string): void {
    this.changed.add(entry);
    this.edits.runAfter(SETTLE_MS);
  }

  private async scanRoom(): Promise<void> {
    // Taking the lock is what takes back a batch that a crash cut short.
    await this.pass(async () => {
      await withMemoryFiles(this.context, this.room, async () => {});
      return this.scan("");
    });
  }

  private async indexEdits(): Promise<void> {
    const entries = [...this.changed];
    this.changed.clear();
    await this.pass(() => this.findEdits(entries));
  }

  /** A file that the watcher names is read whatever its stamp, which a coarse clock can repeat. */
  private async findEdits(entries: readonly string[]): Promise<Scan> {
    const locator = new KeyLocator(this.room.dir);
    const targets = new Map<string, Target>();
    const problems: Problem[] = [];
    for (const entry of entries) {
      const key = keyOfFile(entry);
      if (key !== undefined && !findKeyFault(key)) {
        targets.set(key, { key, file: locator.find(key) });
      }
      if (!this.watcher.has(entry) && !locator.isFolder(entry)) continue;

      this.watcher.remove(entry);
      const scan = await this.scan(entry);
      for (const target of scan.targets) targets.set(target.key, target);
      for (const problem of scan.problems) problems.push(problem);
    }
    return { targets: [...targets.values()], problems };
  }

  private scan(folder: string, readsEverything = false): Promise<Scan> {
    const onFolder = (found: string): void => this.watcher.add(found);
    return scanFolder(this.context, this.room, folder, { readsEverything, onFolder });
  }

  private async pass(find: () => Promise<Scan>, announcesProgress = false): Promise<Tally> {
    const pass = { remaining: 1 };
    this.passes.add(pass);
    try {
      const { targets, problems } = await find();
      const tally = await indexTargets(this.context, this.room, targets, {
        signal: this.stopping.signal,
        announcesProgress,
        onProgress: (remaining) => (pass.remaining = remaining),
      });
      const all = [...problems, ...tally.problems];
      for (const problem of all) this.warn(describeProblem(problem));
      return { ...tally, problems: all };
    } finally {
      this.passes.delete(pass);
    }
  }

  /** Once, though every rescan meets the same file again. */
  private warn(message: string): void {
    if (!this.warned.has(message)) this.context.logger.warn(`${this.room.name}: ${message}`);
    this.warned.add(message);
  }

  /** A room that was deleted, or deleted and made again, fails in many ways and none matters. */
  private async fail(error: unknown): Promise<void> {
    if (this.stopping.signal.aborted || !existsSync(this.room.dir)) return;
    if (isOutage(error)) return this.scans.runAfter(RETRY_MS);
    const rows = await this.context.db.prisma.room
      .count({ where: { id: this.room.id } })
      .catch(() => 1);
    if (rows === 0) return;
    this.context.logger.error(
      `${this.room.name}: indexing failed; the next rescan retries.`,
      error,
    );
  }
}
