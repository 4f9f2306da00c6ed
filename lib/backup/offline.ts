import { createReadStream, existsSync } from "node:fs";
import { loadSettings } from "@/lib/config/load-settings";
import { type Environment, resolvePaths } from "@/lib/config/paths";
import { readMigrations } from "@/lib/db/migrate";
import { StartError } from "@/lib/errors/start-error";
import { makeFolders } from "@/lib/runtime/open-hall";
import type { Restored } from "./operations";
import { replaceData } from "./replace-data";
import { embeddedFolder, openStore, type Site } from "./store";
import { RoomsSwap } from "./swap-rooms";
import { unpack } from "./unpack";
import { withWorkFolder } from "./work-folder";
import { writeBackup } from "./write-backup";

// For a Hall that is stopped or will not start. The command line loads this as `.build/offline.mjs`.

export async function backUp(appDir: string, env: Environment, file: string): Promise<void> {
  const site = await findSite(appDir, env);
  const { paths } = site;
  if (!existsSync(site.databaseUrl ? paths.rooms : embeddedFolder(paths))) {
    throw new StartError(`There is no Hall in ${paths.data}. Check MYCELIUM_DATA_DIR.`);
  }
  if (new RoomsSwap(paths).isUnsettled) {
    throw new StartError("A restore was cut short here. Start the Hall, which settles it, first.");
  }

  await makeFolders(paths);
  await withWorkFolder(paths, async (draft) => {
    const store = await openStore(site);
    await writeBackup(site, store, { file, draft }).finally(() => store.close());
  });
}

export async function restore(
  appDir: string,
  env: Environment,
  file: string,
  force: boolean,
): Promise<Restored> {
  const site = await findSite(appDir, env);
  await makeFolders(site.paths);
  return withWorkFolder(site.paths, async (folder) => {
    const manifest = await unpack(createReadStream(file), folder, site.migrations);
    return replaceData(site, { folder, manifest }, force);
  });
}

async function findSite(appDir: string, env: Environment): Promise<Site> {
  const settings = loadSettings(env);
  return {
    paths: resolvePaths(appDir, env, settings),
    databaseUrl: settings.database.url,
    migrations: await readMigrations(appDir),
  };
}
