import { mkdir } from "node:fs/promises";
import { needsTokens } from "@/lib/auth/mode";
import { finishRestore } from "@/lib/backup/finish-restore";
import { Bus } from "@/lib/bus/bus";
import { loadSettings } from "@/lib/config/load-settings";
import { type Environment, type Paths, resolvePaths } from "@/lib/config/paths";
import { openEmbedded } from "@/lib/db/embedded";
import { readMigrations } from "@/lib/db/migrate";
import { openPostgres } from "@/lib/db/postgres";
import { explainStartFailure } from "@/lib/errors/explain-start-failure";
import { StartError } from "@/lib/errors/start-error";
import { errorMessage } from "@/lib/errors/system-error";
import type { Logger } from "@/lib/log/logger";
import { withOutagesInBrief } from "@/lib/log/outage-log";
import { Hall } from "./hall";

/** Opens and migrates the database, and starts the services. */
export async function openHall(appDir: string, env: Environment, log: Logger): Promise<Hall> {
  const logger = withOutagesInBrief(log);
  const settings = loadSettings(env);
  // Refuses an unsafe choice before anything is opened.
  needsTokens(settings.server);
  const paths = resolvePaths(appDir, env, settings);
  await makeFolders(paths);

  const migrations = await readMigrations(appDir);
  try {
    const db = settings.database.url
      ? await openPostgres(settings.database.url, migrations, logger)
      : await openEmbedded(paths, migrations, logger);

    const bus = new Bus(db, logger);
    const hall = new Hall({ paths, db, bus, logger, readSettings: () => loadSettings(env) });
    await finishRestore(hall);
    await hall.start();
    return hall;
  } catch (error) {
    throw explainStartFailure(paths.data, error);
  }
}

export async function makeFolders(paths: Paths): Promise<void> {
  try {
    await mkdir(paths.rooms, { recursive: true });
    // The database holds every seat's private preferences.
    await mkdir(paths.state, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new StartError(
      `MYCELIUM_DATA_DIR (${paths.data}) cannot be used as a folder: ${errorMessage(error)}`,
    );
  }
}
