import { createReadStream, existsSync } from "node:fs";
import { readdir, rename, rm } from "node:fs/promises";
import path from "node:path";
import { readLiveTokenIds } from "@/lib/modules/access";
import { listRoomFolders } from "@/lib/modules/rooms";
import type { Paths } from "@/lib/platform/config/paths";
import { DamagedDatabase, markInDoubt, stallFileIn } from "@/lib/platform/db/damage";
import type { SqlSession } from "@/lib/platform/db/database";
import { embeddedFolder, lockEmbedded } from "@/lib/platform/db/embedded";
import { migrateWithin } from "@/lib/platform/db/migrate";
import { openUnmigrated, sessionOf } from "@/lib/platform/db/pglite";
import { HallError, StartError } from "@/lib/platform/errors/hall-error";
import { unlessMissing } from "@/lib/platform/errors/system-error";
import { syncFolders, syncTree } from "@/lib/platform/files/write-atomic";
import { loadTables } from "./load-tables";
import { keep, type Unpacked, writeRestoreMark } from "./replace-data";
import { listSnapshots } from "./snapshots";
import { type Site, withWorkFolder } from "./store";
import { keptFolder, timeAsName } from "./swap-rooms";
import { unpack } from "./unpack";

/** Readers hold ids that the lost database gave out, and must not skip new entries for them. */
const IDS_TO_SKIP = 10_000_000;

export interface Recovered {
  /** What was wrong with the database; null if it was replaced by force. */
  readonly fault: string | null;
  readonly kept_in: string | null;
  /** Null if there was none to come back from. */
  readonly snapshot_at: string | null;
  /** The files of later snapshots that are damaged too. */
  readonly passed_over: string[];
  readonly rooms: number;
  readonly messages: number;
  /** The handles whose tokens were revoked after the snapshot, or are not known not to have been. */
  readonly revoked_tokens: string[];
}

/** Replaces a damaged embedded database with its latest snapshot. The rooms' files are not touched. */
export async function recoverDatabase(site: Site, force: boolean): Promise<Recovered> {
  const { paths } = site;
  const folder = embeddedFolder(paths);
  const unlock = await lockEmbedded(paths);
  try {
    const fault = await findFault(site);
    if (!fault && !force) {
      throw new StartError(
        `The database in ${folder} opens, and every table can be read. Nothing was changed. ` +
          "To go back to the latest snapshot all the same, add --force.",
      );
    }

    return await withWorkFolder(paths, async (work) => {
      const id = timeAsName(new Date());
      const draft = path.join(work, "db");
      const { snapshot, passed_over } = await unpackLatest(site, path.join(work, "snapshot"));
      const contents = await buildDatabase(site, draft, snapshot, id);

      const kept_in = existsSync(folder) ? path.join(keptFolder(paths, id), "db") : null;
      if (kept_in) await keep(folder, kept_in);
      await rename(draft, folder);
      await syncFolders([paths.state]);

      const snapshot_at = snapshot?.manifest.created_at ?? null;
      return { fault: fault ?? null, kept_in, snapshot_at, passed_over, ...contents };
    });
  } finally {
    unlock();
  }
}

async function findFault({ paths, migrations }: Site): Promise<string | undefined> {
  const folder = embeddedFolder(paths);
  if (!existsSync(folder)) return "it is missing";
  if (existsSync(stallFileIn(folder))) return "it made no progress";
  try {
    await markInDoubt(folder);
    await (await openUnmigrated(folder, migrations)).close();
    return undefined;
  } catch (error) {
    if (error instanceof DamagedDatabase) return error.fault;
    throw error;
  }
}

async function unpackLatest(
  { paths, migrations }: Site,
  folder: string,
): Promise<{ snapshot?: Unpacked; passed_over: string[] }> {
  const passed_over: string[] = [];
  for (const { file } of await listSnapshots(paths)) {
    try {
      const manifest = await unpack(createReadStream(file), folder, migrations);
      return { snapshot: { folder, manifest }, passed_over };
    } catch (error) {
      if (!(error instanceof HallError && error.fields.code === "damaged_backup")) throw error;
      passed_over.push(file);
      await rm(folder, { recursive: true, force: true });
    }
  }
  return { passed_over };
}

/** Made aside, so that a recovery which is cut short has changed nothing. */
async function buildDatabase(
  { paths, migrations }: Site,
  folder: string,
  snapshot: Unpacked | undefined,
  id: string,
): Promise<Pick<Recovered, "rooms" | "messages" | "revoked_tokens">> {
  const rooms = await listRoomFolders({ paths });
  const pglite = await openUnmigrated(folder, migrations, { fsync: false });
  const sql = sessionOf(pglite);
  const fill = async (): Promise<Pick<Recovered, "messages" | "revoked_tokens">> => {
    await sql.exec("BEGIN");
    if (snapshot) await loadTables(sql, migrations, snapshot.manifest, snapshot.folder);
    else await migrateWithin(sql, migrations);

    await forgetDeletedRooms(sql, paths, rooms);
    const revoked_tokens = await revokeUnlistedTokens(sql, paths);
    await sql.exec(
      `SELECT setval(seqrelid, nextval(seqrelid) + ${IDS_TO_SKIP})
       FROM pg_sequence WHERE seqtypid = 'bigint'::regtype`,
    );
    // The next start rebuilds the search index, and its first scan takes in the newer files.
    await writeRestoreMark(sql, id);
    await sql.exec("COMMIT");

    const [counted] = await sql.query<{ n: number }>("SELECT count(*)::int AS n FROM messages");
    return { messages: counted?.n ?? 0, revoked_tokens };
  };
  const contents = await fill().finally(() => pglite.close());
  await syncTree(folder);
  return { rooms: rooms.length, ...contents };
}

/** A room's history outlives a folder that is merely absent, but not one that was deleted. */
async function forgetDeletedRooms(
  sql: SqlSession,
  { trash }: Paths,
  present: readonly string[],
): Promise<void> {
  const bins = (await unlessMissing(readdir(trash))) ?? [];
  const inBins = await Promise.all(
    bins.map((bin) => unlessMissing(readdir(path.join(trash, bin)))),
  );
  const deleted = inBins.flatMap((names) => names ?? []).filter((name) => !present.includes(name));
  await sql.query("DELETE FROM rooms WHERE name = ANY ($1)", [deleted]);
  await sql.query("DELETE FROM log_entries WHERE room = ANY ($1)", [deleted]);
}

async function revokeUnlistedTokens(sql: SqlSession, paths: Paths): Promise<string[]> {
  const revoked = await sql.query<{ handle: string | null }>(
    `UPDATE tokens SET revoked_at = now()
     WHERE revoked_at IS NULL AND id::text <> ALL ($1) RETURNING handle`,
    [await readLiveTokenIds(paths)],
  );
  return revoked.flatMap(({ handle }) => handle ?? []);
}
