import { createReadStream, existsSync } from "node:fs";
import { loadSettings } from "@/lib/platform/config/load-settings";
import { makeFolders } from "@/lib/platform/config/make-folders";
import { type Environment, resolvePaths } from "@/lib/platform/config/paths";
import { chooseDatabase } from "@/lib/platform/db/choose-database";
import { embeddedFolder } from "@/lib/platform/db/embedded";
import { readMigrations } from "@/lib/platform/db/migrate";
import { StartError } from "@/lib/platform/errors/hall-error";
import { damaged, type Manifest, MANIFEST_FILE } from "./manifest";
import type { Restored } from "./operations";
import { type Recovered, recoverDatabase } from "./recover";
import { replaceData } from "./replace-data";
import { openStore, type Site, withWorkFolder } from "./store";
import { RoomsSwap } from "./swap-rooms";
import { unpack } from "./unpack";
import { writeBackup } from "./write-backup";

// For a Hall that is stopped or will not start.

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

export async function recover(
  appDir: string,
  env: Environment,
  force: boolean,
): Promise<Recovered> {
  const site = await findSite(appDir, env);
  if (site.databaseUrl) {
    throw new StartError(
      "This Hall is on a PostgreSQL server, of which it keeps no snapshots. Nothing was changed. " +
        "Use that server's own backups, or: mycelium restore FILE --force",
    );
  }
  if (!existsSync(site.paths.rooms) && !existsSync(embeddedFolder(site.paths))) {
    throw new StartError(`There is no Hall in ${site.paths.data}. Check MYCELIUM_DATA_DIR.`);
  }
  await makeFolders(site.paths);
  return recoverDatabase(site, force);
}

async function findSite(appDir: string, env: Environment): Promise<Site> {
  const migrations = await readMigrations(appDir);
  return {
    paths: resolvePaths(appDir, env, loadSettings(env)),
    databaseUrl: (await chooseDatabase(env, migrations)).url,
    migrations,
  };
}

/** Of a backup that has just been written, where it is the first entry. The rest is not read. */
export async function readManifest(file: string): Promise<Manifest> {
  const { Parser } = await import("tar");
  const chunks: Buffer[] = [];
  let isWhole = false;
  const parser = new Parser({
    filter: (name) => name === MANIFEST_FILE,
    onReadEntry: (entry) =>
      entry.on("data", (chunk) => chunks.push(chunk)).on("end", () => (isWhole = true)),
  });
  for await (const chunk of createReadStream(file)) {
    parser.write(chunk as Buffer);
    if (isWhole) return JSON.parse(Buffer.concat(chunks).toString()) as Manifest;
  }
  throw damaged(`it has no ${MANIFEST_FILE}`);
}
