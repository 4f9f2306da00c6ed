import { existsSync } from "node:fs";
import type { Room } from "@/lib/modules/rooms";
import { HallError } from "@/lib/platform/errors/hall-error";
import { errorMessage } from "@/lib/platform/errors/system-error";
import { isOutage } from "@/lib/platform/errors/to-hall-error";
import { BackgroundJob } from "@/lib/platform/jobs/background-job";
import { giveWay } from "@/lib/platform/turns";
import { describeProblem, isProblem, type Problem, readNoteFile } from "../format/note-file";
import { findKeyFault, isHidden, keyOfFile, nameOf } from "../key";
import type { MemoryContext } from "../service";
import { KeyLocator } from "../store/key-locator";
import type { MemoryRow } from "../store/memory-rows";
import { type Target, withMemoryFiles } from "../store/sync-files";
import { FolderWatcher } from "./folder-watcher";
import { describeSkipped, IGNORE_FILE, IgnoreRules } from "./ignore-rules";
import { indexTargets, type Tally } from "./index-targets";
import { findOwnNotes, type Scan, scanFolder } from "./scan-folder";

/** Long enough for an editor to finish a save in several steps. */
const SETTLE_MS = 150;
const RETRY_MS = 1000;

type Written = Pick<MemoryRow, "file" | "stamp" | "hash">;

export interface Report extends Tally {
  /** What the room's rules left out, in a sentence or two. */
  readonly notices: { file: string; message: string }[];
}

/** Keeps one room's index in step with its folder. */
export class RoomFollower {
  readonly startedAt = performance.now();
  readonly firstScan: Promise<void>;

  private readonly watcher: FolderWatcher;
  private readonly changed = new Set<string>();
  /** The Hall's own writes, by file, which the watcher is about to report. */
  private readonly written = new Map<string, Written>();
  private readonly warned = new Set<string>();
  /** Each pass under way, with how many files it has yet to read. */
  private readonly passes = new Set<{ remaining: number }>();
  private readonly stopping = new AbortController();
  // Two jobs, so that an edit is not held up by a scan of thousands.
  private readonly scans: BackgroundJob;
  private readonly edits: BackgroundJob;
  private hasScanned = false;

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

  /** Resolves once the index has all that is on the disk now. */
  async catchUp(): Promise<void> {
    await this.pass(() => this.scan(""));
  }

  noteWritten(rows: readonly Written[]): void {
    for (const { file, stamp, hash } of rows) {
      this.written.set(file, { file, stamp, hash });
    }
  }

  rescan(): void {
    void this.scans.run();
  }

  async reindex(): Promise<Report> {
    return this.pass(async () => this.withOwnNotes(await this.scan("", true)), true);
  }

  /** Windows will not move a folder that is watched. Gives the way to watch it again. */
  unwatch(): () => void {
    this.watcher.close();
    return () => {
      if (this.stopping.signal.aborted) return;
      this.watcher.reopen();
      this.rescan();
    };
  }

  async stop(): Promise<void> {
    this.stopping.abort(new HallError("unavailable", "Indexing was stopped. Try again."));
    this.watcher.close();
    await Promise.all([this.scans.stop(), this.edits.stop()]);
  }

  private notice(entry: string): void {
    if (entry === IGNORE_FILE) return this.scans.runAfter(SETTLE_MS);
    if (isHidden(nameOf(entry))) return;
    this.changed.add(entry);
    this.edits.runAfter(SETTLE_MS);
  }

  private async scanRoom(): Promise<void> {
    // Some drives report nothing.
    this.written.clear();
    // Taking the lock is what takes back a batch that a crash cut short.
    await this.pass(async () => {
      await withMemoryFiles(this.context, this.room, async () => {});
      const where = { roomId: this.room.id };
      const { memory } = this.context.db.prisma;
      // Otherwise the index knows the Hall's own notes, wherever they are.
      const isNew = !this.hasScanned && !(await memory.findFirst({ where, select: { id: true } }));
      const scan = await this.scan("");
      return isNew ? this.withOwnNotes(scan) : scan;
    });
    this.hasScanned = true;
  }

  private async withOwnNotes(scan: Scan): Promise<Scan> {
    const own = await findOwnNotes(this.room, scan.skipped, this.stopping.signal);
    const targets = new Map([...scan.targets, ...own].map((target) => [target.key, target]));
    const ownFiles = new Set(own.map(({ file }) => file));
    const skipped = scan.skipped.filter((entry) => !ownFiles.has(entry));
    return { ...scan, targets: [...targets.values()], skipped };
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
    const skipped: string[] = [];
    for (const entry of entries) {
      await giveWay();
      if (this.isAsWritten(entry)) continue;
      const key = keyOfFile(entry);
      if (key !== undefined && !findKeyFault(key)) {
        targets.set(key, { key, file: locator.find(key) });
      }
      if (!this.watcher.has(entry) && !locator.isFolder(entry)) continue;

      const scan = await this.scan(entry);
      for (const target of scan.targets) targets.set(target.key, target);
      for (const problem of scan.problems) problems.push(problem);
      for (const path of scan.skipped) skipped.push(path);
    }
    return { targets: [...targets.values()], problems, skipped };
  }

  /** Such a file is in the index already, so calls need not share the room's lock with its reading. */
  private isAsWritten(file: string): boolean {
    const written = this.written.get(file);
    this.written.delete(file);
    const now = written && readNoteFile(this.room.dir, file);
    return (
      !!now && !isProblem(now) && now.stamp === written.stamp && now.note.hash === written.hash
    );
  }

  private scan(folder: string, readsEverything = false): Promise<Scan> {
    const rules = IgnoreRules.of(this.room.dir);
    this.watcher.prune(folder, (watched) => !rules.namesFolder(watched));

    const onFolder = (found: string): void => this.watcher.add(found);
    return scanFolder(this.context, this.room, folder, { rules, readsEverything, onFolder });
  }

  private async pass(find: () => Promise<Scan>, announcesProgress = false): Promise<Report> {
    const pass = { remaining: 1 };
    this.passes.add(pass);
    try {
      const { targets, problems, skipped } = await find();
      const tally = await indexTargets(this.context, this.room, targets, {
        signal: this.stopping.signal,
        announcesProgress,
        onProgress: (remaining) => (pass.remaining = remaining),
      });
      const all = [...problems, ...tally.problems].filter(({ isSkipped }) => !isSkipped);
      for (const problem of all) this.warn(describeProblem(problem));
      const notices = [
        ...describeFault(IgnoreRules.of(this.room.dir)),
        ...describeSkipped(skipped),
      ];
      for (const { message } of notices) this.warn(message);
      return { ...tally, problems: all, notices };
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

function describeFault({ problem }: IgnoreRules): Report["notices"] {
  if (!problem) return [];
  const { file, message } = problem;
  return [{ file, message: `${file} is not in force: it ${message}.` }];
}
