import path from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Paths } from "@/lib/platform/config/paths";
import { FOLDER_IN_USE } from "@/lib/platform/config/read-server-records";
import { readServerRecord } from "@/lib/platform/config/server-record";
import { PrismaClient } from "@/lib/platform/db/generated/client";
import { StartError } from "@/lib/platform/errors/hall-error";
import { errorMessage } from "@/lib/platform/errors/system-error";
import { databaseDamaged } from "@/lib/platform/errors/to-hall-error";
import type { Logger } from "@/lib/platform/log/logger";
import { Checkpoints } from "./checkpoints";
import { DamagedDatabase } from "./damage";
import { type Database, type SqlSession, TRANSACTION_OPTIONS } from "./database";
import { tryLockFolder } from "./folder-lock";
import type { HaltingPglite, PgliteOptions } from "./halting-pglite";
import type { Migration } from "./migrate";
import { NamedMutex } from "./named-mutex";
import { openPglite, sessionOf } from "./pglite";
import { pgliteAdapter } from "./pglite-adapter";
import { requireSpace } from "./require-space";

export async function openEmbedded(
  paths: Paths,
  migrations: readonly Migration[],
  logger: Logger,
  fsync = true,
): Promise<Database> {
  const unlock = await lockEmbedded(paths);

  const checkpoints = new Checkpoints(() =>
    keeper
      .running()
      .then((pglite) => pglite.exec("CHECKPOINT"))
      .catch((error) => logger.error("The database could not write a checkpoint.", error)),
  );
  const keeper: PgliteKeeper = new PgliteKeeper(embeddedFolder(paths), migrations, logger, {
    fsync,
    onWalWrite: (segment) => checkpoints.noteWalWrite(segment),
  });
  await keeper.open().catch(async (error) => {
    await checkpoints.stop();
    unlock();
    throw error;
  });
  const prisma = new PrismaClient({
    adapter: pgliteAdapter(() => keeper.running()),
    transactionOptions: TRANSACTION_OPTIONS,
  });
  const mutex = new NamedMutex();

  return {
    kind: "embedded",
    prisma,
    query: async ({ text, values }) => sessionOf(await keeper.running()).query(text, values),
    cached: async (sources, key, read) => (await keeper.running()).cached(sources, key, read),
    invalidate: (parts) => keeper.pglite?.invalidate(parts),
    sync: async () => keeper.pglite?.sync(),
    withLock: (name, work) => mutex.run(name, work),
    // No other server can share this database, so there is nobody to hear from.
    listen: async () => {},
    vacuum: async () => vacuumDueTables(sessionOf(await keeper.running())),
    close: async () => {
      await checkpoints.stop();
      await prisma.$disconnect();
      await keeper.close();
      unlock();
    },
  };
}

export function embeddedFolder(paths: Paths): string {
  return path.join(paths.state, "db");
}

/** Two processes on one PGlite folder lose writes without any error. */
export async function lockEmbedded(paths: Paths): Promise<() => void> {
  const unlock = tryLockFolder(paths.state);
  if (unlock) return unlock;

  const other = await readServerRecord(paths.data);
  const where = other ? ` (process ${other.pid}, at ${other.url})` : "";
  throw new StartError(
    `${FOLDER_IN_USE} ${paths.data}${where}. ` +
      "Use that one, stop it, or set MYCELIUM_DATA_DIR to another folder.",
  );
}

/** A start holds the event loop for about a second, so one that fails is not repeated at once. */
const RETRY_MS = 5000;

/** Keeps the embedded database open: after a halt it starts again, as it would after a kill. */
class PgliteKeeper {
  /** It may have halted. */
  pglite?: HaltingPglite;
  private reopening?: Promise<void>;
  private failedAt = -Infinity;

  constructor(
    private readonly folder: string,
    private readonly migrations: readonly Migration[],
    private readonly logger: Logger,
    private readonly options: PgliteOptions,
  ) {}

  async open(): Promise<void> {
    this.pglite = await openPglite(this.folder, this.migrations, this.options);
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
      if (halted && error instanceof DamagedDatabase) halted.haltedBy = databaseDamaged();
      this.logger.error("The database has halted, and did not start again.", error);
    }
  }
}

/**
 * Autovacuum's own rule: a table is due once a fixed number and a share of its rows have changed.
 * A kill loses those counts, so one that has doubled in size is due as well.
 */
const DUE_TABLES = `
  SELECT relid::regclass::text AS name
  FROM pg_stat_user_tables JOIN pg_class ON pg_class.oid = relid
  WHERE greatest(n_dead_tup, n_mod_since_analyze) > 500 + 0.2 * greatest(reltuples, 0)
     OR pg_relation_size(relid) / 8192 > 20 + 2 * relpages`;

/**
 * PGlite has no background workers, so without this its files only grow, and its planner takes
 * every table for a small one.
 */
async function vacuumDueTables(sql: SqlSession): Promise<void> {
  await sql.query("SELECT pg_stat_force_next_flush()");
  for (const { name } of await sql.query<{ name: string }>(DUE_TABLES)) {
    await sql.exec(`VACUUM (ANALYZE) ${name}`);
    await setImmediate();
  }
}
