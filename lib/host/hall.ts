import { setMaxListeners } from "node:events";
import { finishRestore, type WhileClosed } from "@/lib/modules/backup";
import type { InboxContext } from "@/lib/modules/inbox";
import { Bus } from "@/lib/platform/bus/bus";
import { needsTokens } from "@/lib/platform/config/auth-mode";
import {
  type LoadedSettings,
  loadSettings,
  loadWithSources,
} from "@/lib/platform/config/load-settings";
import { makeFolders } from "@/lib/platform/config/make-folders";
import { type Environment, resolvePaths } from "@/lib/platform/config/paths";
import { chooseDatabase } from "@/lib/platform/db/choose-database";
import { openEmbedded } from "@/lib/platform/db/embedded";
import { readMigrations } from "@/lib/platform/db/migrate";
import { openPostgres } from "@/lib/platform/db/postgres";
import { explainStartFailure } from "@/lib/platform/errors/to-hall-error";
import { Downtime } from "@/lib/platform/jobs/downtime";
import { Pacer } from "@/lib/platform/jobs/pacer";
import { type Logger, withOutagesInBrief } from "@/lib/platform/log/logger";
import { followConfig } from "./config";
import { type Contexts, openModules } from "./modules";
import { Sweeper } from "./sweeper";

/** One running Hall: every module's context, for the host and the transports. No module is given it. */
export interface Hall extends InboxContext {
  readonly contexts: Contexts;
  /** Where each setting in force came from. */
  readonly sources: Record<string, string | undefined>;
  /** The settings as the file and the environment have them now. */
  readSettings(): LoadedSettings;
  /** Ends waits and streams, so that the requests under way can finish before `close`. */
  beginClosing(): void;
  close(): Promise<void>;
}

/** Opens and migrates the database, and starts the services. */
export async function openHall(
  appDir: string,
  given: Environment,
  log: Logger,
  whileClosed?: WhileClosed,
): Promise<Hall> {
  const logger = withOutagesInBrief(log);
  // Refuses an unsafe choice before anything is opened.
  needsTokens(loadSettings(given).server);
  const migrations = await readMigrations(appDir);
  const { url, env } = await chooseDatabase(given, migrations);
  const { settings, sources } = loadWithSources(env);
  const paths = resolvePaths(appDir, env, settings);
  await makeFolders(paths);

  const shutdown = new AbortController();
  // Every request under way listens to it.
  setMaxListeners(0, shutdown.signal);

  try {
    const db = url
      ? await openPostgres(url, migrations, logger)
      : await openEmbedded(paths, migrations, logger, settings.database.fsync);
    const bus = new Bus(db, logger);
    const pacer = new Pacer(db.kind === "embedded");
    const downtime = new Downtime(bus, logger);
    const base = { db, bus, logger, settings, paths, closing: shutdown.signal, pacer, downtime };
    const { contexts, services } = openModules(base, whileClosed);

    const hall: Hall = {
      ...contexts.inbox,
      contexts,
      sources: { ...sources },
      readSettings: () => loadWithSources(env),
      beginClosing: () => shutdown.abort(),
      async close() {
        shutdown.abort();
        for (const service of [...services, sweeper].toReversed()) await service.stop();
        await bus.stop();
        await db.close();
      },
    };
    const sweeper = new Sweeper(hall);

    await finishRestore(base);
    await bus.start();
    followConfig(hall);
    for (const service of [...services, sweeper]) await service.start();
    return hall;
  } catch (error) {
    throw explainStartFailure(paths.data, error);
  }
}
