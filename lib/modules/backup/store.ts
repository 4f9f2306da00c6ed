import { mkdir, readdir, rm } from "node:fs/promises";
import path from "node:path";

import type { Paths } from "@/lib/platform/config/paths";
import type { Database, SqlSession } from "@/lib/platform/db/database";
import { embeddedFolder, lockEmbedded } from "@/lib/platform/db/embedded";
import { LOCK_FILE, tryLockFolder } from "@/lib/platform/db/folder-lock";
import type { Migration } from "@/lib/platform/db/migrate";
import { openUnmigrated, sessionOf as pgliteSession } from "@/lib/platform/db/pglite";
import {
  cannotBeUsed,
  connect,
  FIND_PGVECTOR,
  sessionOf as postgresSession,
} from "@/lib/platform/db/postgres-connect";
import { HallError } from "@/lib/platform/errors/hall-error";
import { unlessMissing } from "@/lib/platform/errors/system-error";

/** Where a Hall keeps its data, whether or not it is running. */
export interface Site {
  readonly paths: Paths;
  readonly databaseUrl: string | undefined;
  readonly migrations: readonly Migration[];
}

/** One connection to a database, in whatever version of the schema it has. */
export interface Store extends Pick<Database, "kind" | "withLock" | "sync" | "close"> {
  readonly sql: SqlSession;
}

/** It migrates nothing, so that it also serves a Hall whose migration fails. */
export function openStore(site: Site): Promise<Store> {
  return site.databaseUrl ? openServer(site.databaseUrl) : openFolder(site);
}

/** The embedded database has one connection, which a running Hall has to share. */
export function borrowStore({ kind, prisma, withLock, sync }: Database): Store {
  const sql: SqlSession = {
    exec: async (statement) => void (await prisma.$executeRawUnsafe(statement)),
    query: (statement, parameters = []) => prisma.$queryRawUnsafe(statement, ...parameters),
  };
  return { kind, sql, withLock, sync, close: async () => {} };
}

async function openFolder({ paths, migrations }: Site): Promise<Store> {
  const unlock = await lockEmbedded(paths);
  const pglite = await openUnmigrated(embeddedFolder(paths), migrations).catch((error: unknown) => {
    unlock();
    throw error;
  });
  return {
    kind: "embedded",
    sql: pgliteSession(pglite),
    // No server can be running.
    withLock: (_name, work) => work(),
    sync: () => pglite.sync(),
    close: () => pglite.close().finally(unlock),
  };
}

async function openServer(url: string): Promise<Store> {
  const client = await connect(url).catch((error: unknown) => {
    throw cannotBeUsed(error);
  });
  const sql = postgresSession(client);
  await sql.exec(FIND_PGVECTOR);
  return {
    kind: "postgres",
    sql,
    async withLock(name, work) {
      await sql.query("SELECT pg_advisory_lock(hashtextextended($1, 0))", [name]);
      // After a failure the connection is closed, which frees the lock.
      const result = await work();
      await sql.query("SELECT pg_advisory_unlock(hashtextextended($1, 0))", [name]);
      return result;
    },
    sync: async () => {},
    close: () => client.end(),
  };
}

function workFoldersIn(paths: Paths): string {
  return path.join(paths.state, "backup-work");
}

/** Removes what a kill left of a backup or a restore, unless another process is at work there. */
export async function clearWorkFolder(paths: Paths): Promise<void> {
  const home = workFoldersIn(paths);
  const left = (await unlessMissing(readdir(home)))?.filter((name) => name !== LOCK_FILE);
  const unlock = left?.length && tryLockFolder(home);
  if (!unlock) return;
  const removals = left.map((name) => rm(path.join(home, name), { recursive: true, force: true }));
  await Promise.all(removals).finally(unlock);
}

/** Lends an empty, private folder to one backup or restore at a time. */
export async function withWorkFolder<T>(
  paths: Paths,
  work: (folder: string) => Promise<T>,
): Promise<T> {
  const home = workFoldersIn(paths);
  await mkdir(home, { recursive: true, mode: 0o700 });
  const unlock = tryLockFolder(home);
  if (!unlock) {
    throw new HallError("conflict", "A backup or a restore is under way. Try again after it.", {
      code: "backup_under_way",
    });
  }

  const folder = path.join(home, "current");
  const clear = (): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 3 });
  try {
    // A kill may have left one.
    await clear();
    await mkdir(folder);
    return await work(folder);
  } finally {
    await clear().finally(unlock);
  }
}
