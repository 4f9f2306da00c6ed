import { type ExecProtocolOptions, type messages, PGlite } from "@electric-sql/pglite";
import { vector } from "@electric-sql/pglite-pgvector";
import type { HallError } from "@/lib/platform/errors/hall-error";
import {
  databaseUnavailable,
  explainDatabaseError,
  isDamage,
} from "@/lib/platform/errors/to-hall-error";
import { clearDoubt } from "./damage";
import type { DurableFs } from "./durable-fs";
import { PreparingPglite } from "./preparing-pglite";

type Answer = messages.BackendMessage[];

const ENDS_POSTGRES = new Set(["FATAL", "PANIC"]);

/** PGlite's `fdatasync` does nothing. A checkpoint keeps no more spent WAL than the sizes here. */
const SETTINGS = ["wal_sync_method=fsync", "min_wal_size=32MB", "max_wal_size=48MB"];

/**
 * PostgreSQL aborts when it cannot write its log, as on a full disk. PGlite does not notice, and
 * its next query would spin for ever and take the whole process with it.
 */
export class HaltingPglite extends PreparingPglite {
  /** Once set, the instance is of no more use. */
  haltedBy?: HallError;
  /** Whether the next start should read every table, however this one ends. */
  isInDoubt = true;

  constructor(
    private readonly folder: string,
    private readonly disk: DurableFs,
    { fsync, onLog }: { fsync: boolean; onLog: (line: string) => void },
  ) {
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
  }

  /** Resolves once every commit so far is on the disk. */
  sync(): Promise<void> {
    return this.disk.sync().catch((error: unknown) => {
      throw this.halt(error);
    });
  }

  

  override execProtocolStream(message: Uint8Array, options?: ExecProtocolOptions): Promise<Answer> {
    return this.unlessHalted(() => super.execProtocolStream(message, options));
  }

  protected override exchange(...steps: Uint8Array[]): Promise<Answer> {
    return this.unlessHalted(() => super.exchange(...steps));
  }

  override async close(): Promise<void> {
    if (this.haltedBy) return this.disk.closeFs();
    await super.close();
    if (!this.isInDoubt) await clearDoubt(this.folder);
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
    this.haltedBy ??= Object.assign(explainDatabaseError(cause) ?? databaseUnavailable(), { cause });
    return this.haltedBy;
  }
}
