import { existsSync, readdirSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import path from "node:path";
import pg from "pg";
import { DamagedDatabase } from "@/lib/platform/db/damage";
import type { SqlSession } from "@/lib/platform/db/database";
import { embeddedFolder } from "@/lib/platform/db/embedded";
import { readHistory } from "@/lib/platform/db/migrate";
import { SERVING_LOCK } from "@/lib/platform/db/postgres-link";
import { HallError, StartError } from "@/lib/platform/errors/hall-error";
import { errorCode } from "@/lib/platform/errors/system-error";
import { toHallError } from "@/lib/platform/errors/to-hall-error";
import { loadTables } from "./load-tables";
import { contentsOf, damaged, type Manifest } from "./manifest";
import type { Restored } from "./operations";
import { openStore, type Site, type Store } from "./store";
import { isContent, keptFolder, RoomsSwap, timeAsName } from "./swap-rooms";
import { findTables } from "./tables";
import { writeBackup } from "./write-backup";

const LOCK_NOT_AVAILABLE = "55P03";

/** A backup that has been unpacked and checked. */
export interface Unpacked {
  readonly folder: string;
  readonly manifest: Manifest;
}

/** Replaces the rooms and the database of a Hall that is closed, both or neither. */
export async function replaceData(site: Site, backup: Unpacked, force: boolean): Promise<Restored> {
  if (backup.manifest.is_snapshot) {
    throw damaged('it is a snapshot, which holds no rooms and is for "mycelium recover"');
  }
  const id = timeAsName(new Date());
  const kept = keptFolder(site.paths, id);

  const opened = await openStore(site).catch((error: unknown) => {
    if (!isDamagedFolder(site, error)) throw error;
  });
  if (opened) await replaceIn(opened, site, backup, { id, force });
  else if (force) await replaceDamaged(site, backup, id);
  else throw notEmpty("a database that does not open");

  return { ...contentsOf(backup.manifest), kept_in: existsSync(kept) ? kept : null };
}

export async function refuseIfInUse(site: Site, sql: SqlSession): Promise<void> {
  if (readdirSync(site.paths.rooms).some(isContent)) throw notEmpty("rooms");
  // A room's history outlives its folder.
  if (await hasRows(site, sql, (table) => table === "rooms"))
    throw notEmpty("the history of rooms");
}

async function replaceIn(
  store: Store,
  site: Site,
  { folder, manifest }: Unpacked,
  { id, force }: { id: string; force: boolean },
): Promise<void> {
  const { sql } = store;
  const swap = new RoomsSwap(site.paths);
  try {
    if (store.kind === "postgres") await shutOutServers(sql);
    await readHistory(sql, site.migrations);
    await swap.settle(await readRestoreMark(sql));
    if (!force) await refuseIfInUse(site, sql);

    const kept = path.join(folder, "replaced.tar.gz");
    if (await hasRows(site, sql)) {
      await writeBackup(site, store, { file: kept, draft: path.join(folder, "replaced") });
    }

    await sql.exec("BEGIN");
    try {
      await loadTables(sql, site.migrations, manifest, folder);
      await writeRestoreMark(sql, id);
      await swap.begin(id, path.join(folder, "rooms"));
      if (existsSync(kept))
        await keep(kept, path.join(keptFolder(site.paths, id), "backup.tar.gz"));
    } catch (error) {
      await swap.settle(undefined);
      throw error;
    }
    // If this fails, only the database knows the outcome, and the next start settles the swap.
    await sql.exec("COMMIT");
    await store.sync();
    await swap.settle(id);
  } finally {
    // Closing rolls back whatever has not committed.
    await store.close();
  }
}

async function replaceDamaged(site: Site, backup: Unpacked, id: string): Promise<void> {
  const [folder, aside] = [embeddedFolder(site.paths), path.join(keptFolder(site.paths, id), "db")];
  await keep(folder, aside);
  try {
    await replaceIn(await openStore(site), site, backup, { id, force: true });
  } catch (error) {
    if (!new RoomsSwap(site.paths).isUnsettled) {
      await rm(folder, { recursive: true, force: true });
      await rename(aside, folder);
    }
    throw error;
  }
}

function isDamagedFolder({ databaseUrl, paths }: Site, error: unknown): boolean {
  if (error instanceof DamagedDatabase) return true;
  const isExplained = error instanceof StartError || toHallError(error).kind === "storage";
  return !databaseUrl && !isExplained && existsSync(embeddedFolder(paths));
}

/** Every server shares this lock while it runs, so one that starts meanwhile waits. */
async function shutOutServers(sql: SqlSession): Promise<void> {
  // This server's own connection may take a moment to end.
  await sql.exec("SET lock_timeout = '2s'");
  await sql.exec(`SELECT pg_advisory_lock(${SERVING_LOCK})`).catch((error: unknown) => {
    if (errorCode(error) !== LOCK_NOT_AVAILABLE) throw error;
    throw new HallError(
      "conflict",
      "Another server is running on this database. Nothing was changed. Stop it, and try again.",
      { code: "other_servers" },
    );
  });
  await sql.exec("RESET lock_timeout");
}

async function hasRows(
  site: Site,
  sql: SqlSession,
  isCounted: (table: string) => boolean = () => true,
): Promise<boolean> {
  for (const table of (await findTables(sql, site.migrations)).filter(isCounted)) {
    if ((await sql.query(`SELECT 1 AS one FROM "${table}" LIMIT 1`)).length > 0) return true;
  }
  return false;
}

export async function keep(from: string, to: string): Promise<void> {
  await mkdir(path.dirname(to), { recursive: true });
  await rename(from, to);
}

function notEmpty(what: string): HallError {
  return new HallError(
    "conflict",
    `This Hall already holds ${what}. Nothing was changed. Restore into an empty data folder, ` +
      "or add --force, which keeps what it replaces in hall/replaced/.",
    { code: "hall_not_empty" },
  );
}

/** The id of a restore that has committed, and whose index is yet to be rebuilt. */
export async function readRestoreMark(sql: SqlSession): Promise<string | undefined> {
  const [row] = await sql.query<{ id: string | null }>(
    "SELECT obj_description(to_regclass('_prisma_migrations'), 'pg_class') AS id",
  );
  return row?.id ?? undefined;
}

/** A comment and not a row, because it has to work in every version of the schema. */
export function writeRestoreMark(sql: SqlSession, id: string | undefined): Promise<void> {
  const comment = id === undefined ? "NULL" : pg.escapeLiteral(id);
  return sql.exec(`COMMENT ON TABLE _prisma_migrations IS ${comment}`);
}
