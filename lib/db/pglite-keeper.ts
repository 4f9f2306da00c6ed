import { errorMessage } from "@/lib/errors/system-error";
import type { Logger } from "@/lib/log/logger";
import type { Migration } from "./migrate";
import { type HaltingPglite, openPglite } from "./pglite";
import { requireSpace } from "./require-space";

/** A start holds the event loop for about a second, so one that fails is not repeated at once. */
const RETRY_MS = 5000;

/** Keeps the embedded database open: after a halt it starts again, as it would after a kill. */
export class PgliteKeeper {
  /** It may have halted. */
  pglite?: HaltingPglite;
  private reopening?: Promise<void>;
  private failedAt = -Infinity;

  constructor(
    private readonly folder: string,
    private readonly migrations: readonly Migration[],
    private readonly logger: Logger,
  ) {}

  async open(): Promise<void> {
    this.pglite = await openPglite(this.folder, this.migrations);
  }

  /** Throws the cause of a halt for as long as that lasts. */
  async running(): Promise<HaltingPglite> {
    if (this.pglite?.haltedBy) {
      await (this.reopening ??= this.reopen().finally(() => (this.reopening = undefined)));
    }
    if (!this.pglite || this.pglite.haltedBy) {
      throw this.pglite?.haltedBy ?? new Error("The database is closed.");
    }
    return this.pglite;
  }

  async close(): Promise<void> {
    await this.reopening;
    await this.pglite?.close();
    this.pglite = undefined;
  }

  private async reopen(): Promise<void> {
    const halted = this.pglite;
    const hasSpace = await requireSpace(this.folder).then(
      () => true,
      () => false,
    );
    if (!hasSpace || performance.now() - this.failedAt < RETRY_MS) return;

    try {
      await this.open();
      await halted?.close();
      const cause = errorMessage(halted?.haltedBy?.cause);
      this.logger.warn(`The database had halted (${cause}), and is running again.`);
    } catch (error) {
      this.failedAt = performance.now();
      this.logger.error("The database has halted, and did not start again.", error);
    }
  }
}
