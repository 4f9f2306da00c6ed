import { open } from "node:fs/promises";
import path from "node:path";
import { Readable } from "node:stream";
import type { Context } from "@/lib/platform/context";
import { readMigrations } from "@/lib/platform/db/migrate";
import { HallError } from "@/lib/platform/errors/hall-error";
import { type Handlers, implement } from "@/lib/platform/operations/implement";
import { damaged } from "./manifest";
import { backUpHall, type Download, restoreHall } from "./operations";
import { refuseIfInUse, replaceData } from "./replace-data";
import { borrowStore, openStore, type Site, withWorkFolder } from "./store";
import { unpack } from "./unpack";
import { writeBackup } from "./write-backup";

/** Closes the Hall, runs `work`, and opens a new one in its place. */
export type WhileClosed = <T>(work: () => Promise<T>) => Promise<T>;

export interface BackupContext extends Context {
  /** Absent where no server holds the Hall. */
  readonly whileClosed?: WhileClosed;
}

export const backupHandlers: Handlers<BackupContext> = [
  implement(backUpHall, async (context, _input, { signal }) => {
    const site = await siteOf(context);
    return withWorkFolder(context.paths, async (folder) => {
      const file = path.join(folder, "backup.tar.gz");
      const store = site.databaseUrl ? await openStore(site) : borrowStore(context.db);
      await writeBackup(site, store, { file, draft: path.join(folder, "draft"), signal })
        .catch(explainAbort(signal))
        .finally(() => store.close());
      return offer(file);
    });
  }),

  implement(restoreHall, async (context, { force }, { upload, signal }) => {
    const { whileClosed } = context;
    if (!upload || !whileClosed) throw damaged("no archive was sent as the body of the request");
    const site = await siteOf(context);
    if (!force) await refuseIfInUse(site, borrowStore(context.db).sql);

    return withWorkFolder(context.paths, async (folder) => {
      // The Hall serves on until the whole archive is here and has been checked.
      const manifest = await unpack(upload, folder, site.migrations).catch(explainAbort(signal));
      return whileClosed(() => replaceData(site, { folder, manifest }, force));
    });
  }),
];

async function siteOf({ paths, db }: Context): Promise<Site> {
  return { paths, databaseUrl: db.url, migrations: await readMigrations(paths.app) };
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
