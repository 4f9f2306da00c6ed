import { type ExecProtocolOptions, type messages, PGlite } from "@electric-sql/pglite";
import { vector } from "@electric-sql/pglite-pgvector";
import type { HallError } from "@/lib/platform/errors/hall-error";
import {
  databaseUnavailable,
  explainDatabaseError,
  isDamage,
} from "@/lib/platform/errors/to-hall-error";
import { clearDoubt, describeStall, stallFileIn } from "./damage";
import { type DiskListeners, DurableFs } from "./durable-fs";
import { PreparingPglite } from "./preparing-pglite";
import { Watchdog } from "./watchdog";

type Answer = messages.BackendMessage[];

export interface PgliteOptions extends Pick<DiskListeners, "onWalWrite"> {
  /** True unless given. */
  readonly fsync?: boolean;
}

const ENDS_POSTGRES = new Set(["FATAL", "PANIC"]);

const SETTINGS = [
  // PGlite's `fdatasync` does nothing.
  "wal_sync_method=fsync",
  // A checkpoint keeps no more spent WAL than this.
  "min_wal_size=32MB",
  "max_wal_size=48MB",
];

/** How long PostgreSQL may hold the thread without touching the disk. */
const OPENING_PATIENCE_S = 20;
const RUNNING_PATIENCE_S = 120;

/**
 * PGlite on a folder, with its failures made plain. PostgreSQL aborts when it cannot write its log,
 * as on a full disk. PGlite does not notice, and its next query would spin for ever.
 */
export class HaltingPglite extends PreparingPglite {
  /** Once set, the instance is of no more use. */
  haltedBy?: HallError;
  /** Whether the next start should check every file, however this one ends. */
  private isInDoubt = true;
  private patienceS = OPENING_PATIENCE_S;
  private readonly disk: DurableFs;
  private readonly watchdog: Watchdog;

  constructor(
    private readonly folder: string,
    { fsync = true, onWalWrite }: PgliteOptions,
    onLog: (line: string) => void,
  ) {
    const watchdog = new Watchdog(describeStall(folder), stallFileIn(folder));
    const disk = new DurableFs(folder, {
      onWalWrite,
      onMount: () => watchdog.watch(OPENING_PATIENCE_S),
      onTransfer: () => watchdog.noteProgress(),
    });
    super({
      fs: disk,
      extensions: { vector },
      startParams: [
        ...PGlite.defaultStartParams.filter((flag) => flag !== "-F" || !fsync),
        ...SETTINGS.flatMap((setting) => ["-c", setting]),
      ],
      onStderr(line) {
        onLog(line);
        return false;
      },
    });
    this.disk = disk;
    this.watchdog = watchdog;
  }

  /** To be called once its files have been found sound. */
  noteChecked(): void {
    this.isInDoubt = false;
    this.patienceS = RUNNING_PATIENCE_S;
    this.disk.noteStarted();
  }

  /** Resolves once every commit so far is on the disk. */
  sync(): Promise<void> {
    return this.disk.sync().catch((error: unknown) => {
      throw this.halt(error);
    });
  }

  override execProtocolRawSync(message: Uint8Array): ReturnType<PGlite["execProtocolRawSync"]> {
    this.watchdog.watch(this.patienceS);
    try {
      return super.execProtocolRawSync(message);
    } finally {
      this.watchdog.watch(0);
    }
  }

  override execProtocolStream(message: Uint8Array, options?: ExecProtocolOptions): Promise<Answer> {
    return this.unlessHalted(() => super.execProtocolStream(message, options));
  }

  protected override exchange(...steps: Uint8Array[]): Promise<Answer> {
    return this.unlessHalted(() => super.exchange(...steps));
  }

  override async close(): Promise<void> {
    if (this.haltedBy) return this.abandon();
    await super.close().finally(() => this.watchdog.stop());
    if (!this.isInDoubt) await clearDoubt(this.folder);
  }

  /** Lets go of the files and writes no more to them, as a kill would. */
  async abandon(): Promise<void> {
    await this.watchdog.stop();
    if (this.Module) await this.disk.closeFs();
  }

  private async unlessHalted(send: () => Promise<Answer>): Promise<Answer> {
    if (this.haltedBy) throw this.haltedBy;
    try {
      return await send();
    } catch (error) {
      const { severity = "FATAL" } = error as { severity?: string };
      this.isInDoubt ||= isDamage(error);
      throw ENDS_POSTGRES.has(severity) ? this.halt(error) : error;
    }
  }

  private halt(cause: unknown): HallError {
    this.haltedBy ??= Object.assign(explainDatabaseError(cause) ?? databaseUnavailable(), {
      cause,
    });
    return this.haltedBy;
  }
}
