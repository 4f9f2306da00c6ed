import { existsSync, fdatasync, fdatasyncSync, fstatSync, fsyncSync, statSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { NodeFS } from "@electric-sql/pglite/nodefs";
import { cannotSyncFolder } from "@/lib/platform/files/write-atomic";

/** An open file, as Emscripten's NODEFS keeps it. */
interface Stream {
  readonly nfd: number;
  readonly node: { readonly name: string; readonly isFolder: boolean };
}

type Transfer = (stream: Stream, heap: Int8Array, at: number, length: number, to: number) => number;

/** The part of NODEFS that is changed here. PGlite's version is pinned, and a test cuts the power. */
interface NodeFsDriver {
  readonly stream_ops: {
    read: Transfer;
    write: Transfer;
    close(stream: Stream): void;
    setattr(...args: unknown[]): void;
    fsync?(stream: Stream): number;
  };
  readonly node_ops: Record<"setattr" | "rename" | "unlink", (...args: unknown[]) => void>;
  /** Turns a Node error into the `errno` that PostgreSQL expects. */
  tryFSOperation(operation: () => void): void;
}

export interface DiskListeners {
  /** Just before PostgreSQL starts on a folder that holds a database. */
  readonly onMount?: () => void;
  readonly onTransfer?: () => void;
  /** Called from inside PostgreSQL at each write to the WAL, so it must not query. */
  readonly onWalWrite?: (segment: string) => void;
}

const WAL_SEGMENT = /^[0-9A-F]{24}$/;
const COARSEST_MTIME_MS = 2000;

/**
 * The database's folder, with the `fsync` that PGlite's own lacks.
 *
 * PostgreSQL runs on the event loop, so a commit's flush of the WAL is only noted here. `sync` does
 * it later, in the thread pool, once for all the commits so far. PostgreSQL believes it done and may
 * go on to change other files, so any such change does it first: no data is ever ahead of its WAL.
 */
export class DurableFs extends NodeFS {
  /** How many flushes of the WAL PostgreSQL has asked for, and how many of them are on the disk. */
  private asked = 0;
  private done = 0;
  private segment?: Stream;
  private running?: Promise<void>;
  /** After a failed flush the system may have dropped the pages, so no later one proves anything. */
  private failure?: unknown;

  /**
   * After a kill PostgreSQL flushes each of its thousand files, which takes some disks many seconds.
   * Until it has started, those that are older than its last checkpoint are passed over.
   */
  private flushedUntilMs: number;

  constructor(
    folder: string,
    private readonly listeners: DiskListeners = {},
  ) {
    super(folder);
    const control = statSync(path.join(folder, "global", "pg_control"), { throwIfNoEntry: false });
    this.flushedUntilMs = Math.min(control?.mtimeMs ?? 0, Date.now()) - COARSEST_MTIME_MS;
  }

  noteStarted(): void {
    this.flushedUntilMs = -Infinity;
  }

  override async init(...args: Parameters<NodeFS["init"]>): ReturnType<NodeFS["init"]> {
    const { emscriptenOpts } = await super.init(...args);
    emscriptenOpts.preRun?.push(({ NODEFS }) =>
      this.attach(NODEFS as NodeFsDriver & typeof NODEFS),
    );
    return { emscriptenOpts };
  }

  override async initialSyncFs(): Promise<void> {
    if (existsSync(path.join(this.rootDir, "PG_VERSION"))) this.listeners.onMount?.();
  }

  /** Resolves once every commit so far would survive a power cut. */
  async sync(): Promise<void> {
    const wanted = this.asked;
    while (this.done < wanted) {
      if (this.failure) throw this.failure;
      await (this.running ??= this.flushWal().finally(() => (this.running = undefined)));
    }
  }

  private async flushWal(): Promise<void> {
    const { asked, segment } = this;
    try {
      if (segment) await promisify(fdatasync)(segment.nfd);
      this.done = Math.max(this.done, asked);
    } catch (error) {
      // A segment that was closed meanwhile was flushed first.
      if (this.done < asked) this.failure = error;
    }
  }

  private flushWalNow(): void {
    if (!this.segment || this.done === this.asked) return;
    try {
      if (this.failure) throw this.failure;
      fdatasyncSync(this.segment.nfd);
      this.done = this.asked;
    } catch (error) {
      throw (this.failure = error);
    }
  }

  private attach(driver: NodeFsDriver): void {
    const { stream_ops: streams, node_ops: nodes } = driver;
    const { read, write, close } = streams;
    const { onTransfer, onWalWrite } = this.listeners;
    const flushWalFirst = (): void => driver.tryFSOperation(() => this.flushWalNow());
    const afterWal =
      (change: (...args: unknown[]) => void) =>
      (...args: unknown[]): void => {
        flushWalFirst();
        change(...args);
      };

    streams.fsync = (stream) => {
      if (stream !== this.segment) flushWalFirst();
      if (WAL_SEGMENT.test(stream.node.name)) {
        this.segment = stream;
        this.asked += 1;
      } else {
        driver.tryFSOperation(() => this.flushFile(stream));
      }
      return 0;
    };
    streams.read = (...args) => {
      onTransfer?.();
      return read(...args);
    };
    streams.write = (stream, heap, at, length, to) => {
      onTransfer?.();
      if (WAL_SEGMENT.test(stream.node.name)) onWalWrite?.(stream.node.name);
      // A table grows by pages of zeros, which depend on no commit.
      else if (!isZeros(heap.subarray(at, at + length))) flushWalFirst();
      return write(stream, heap, at, length, to);
    };
    streams.close = (stream) => {
      try {
        if (stream === this.segment) this.flushWalNow();
      } catch {
        // The failure is kept, for `sync` and for the next write.
      }
      close(stream);
    };
    streams.setattr = afterWal(streams.setattr);
    for (const name of ["setattr", "rename", "unlink"] as const)
      nodes[name] = afterWal(nodes[name]);
  }

  private flushFile({ nfd, node }: Stream): void {
    this.listeners.onTransfer?.();
    try {
      if (fstatSync(nfd).mtimeMs >= this.flushedUntilMs) fsyncSync(nfd);
    } catch (error) {
      if (!node.isFolder || !cannotSyncFolder(error)) throw error;
    }
  }
}

function isZeros({ buffer, byteOffset, length }: Int8Array): boolean {
  return Buffer.from(buffer, byteOffset, length).equals(Buffer.alloc(length));
}
