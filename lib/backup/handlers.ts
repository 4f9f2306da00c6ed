import { open } from "node:fs/promises";
import path from "node:path";
import { Readable } from "node:stream";
import { readMigrations } from "@/lib/db/migrate";
import { HallError } from "@/lib/errors/hall-error";
import { implement } from "@/lib/operations/implement";
import type { Hall } from "@/lib/runtime/hall";
import { damaged } from "./manifest";
import { backUpHall, type Download, restoreHall } from "./operations";
import { refuseIfInUse, replaceData } from "./replace-data";
import { borrowStore, openStore, type Site } from "./store";
import { unpack } from "./unpack";
import { withWorkFolder } from "./work-folder";
import { writeBackup } from "./write-backup";

export const backupHandlers = [
  implement(backUpHall, async (hall, _input, { signal }) => {
    const site = await siteOf(hall);
    return withWorkFolder(hall.paths, async (folder) => {
      const file = path.join(folder, "backup.tar.gz");
      const store = site.databaseUrl ? await openStore(site) : borrowStore(hall.db);
      await writeBackup(site, store, { file, draft: path.join(folder, "draft"), signal })
        .catch(explainAbort(signal))
        .finally(() => store.close());
      return offer(file);
    });
  }),

  implement(restoreHall, async (hall, { force }, { upload, signal }) => {
    const { whileClosed } = hall;
    if (!upload || !whileClosed) throw damaged("no archive was sent as the body of the request");
    const site = await siteOf(hall);
    if (!force) await refuseIfInUse(site, borrowStore(hall.db).sql);

    return withWorkFolder(hall.paths, async (folder) => {
      // The Hall serves on until the whole archive is here and has been checked.
      const manifest = await unpack(upload, folder, site.migrations).catch(explainAbort(signal));
      return whileClosed(() => replaceData(site, { folder, manifest }, force));
    });
  }),
];

async function siteOf({ paths, settings }: Hall): Promise<Site> {
  return { paths, databaseUrl: settings.database.url, migrations: await readMigrations(paths.app) };
}

/** An open file outlives its name, so a slow reader holds neither the work folder nor its lock. */
async function offer(file: string): Promise<Download> {
  const handle = await open(file);
  const { size } = await handle.stat();
  // The default strategy would count chunks where the file's stream counts bytes.
  const strategy = { highWaterMark: 1 };
  const body = Readable.toWeb(handle.createReadStream(), { strategy });
  return { bytes: size, body: body as ReadableStream<Uint8Array> };
}

function explainAbort(signal: AbortSignal): (error: unknown) => never {
  return (error) => {
    if (!signal.aborted) throw error;
    throw new HallError("unavailable", "The caller left, or the Hall is stopping. Try again.");
  };
}
