import { createHash, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { cp, mkdir, mkdtemp, realpath, rename, rm } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import pg from "pg";
import type { Environment } from "@/lib/platform/config/paths";
import { readMigrations } from "@/lib/platform/db/migrate";
import { openPglite } from "@/lib/platform/db/pglite";
import { ROOT } from "@/scripts/lib/run.mjs";

export interface DataFolder {
  dir: string;
  /** The settings that point a Hall at this folder and its database. */
  env: Environment & {
    MYCELIUM_DATA_DIR: string;
    MYCELIUM_MODEL_DIR: string;
    DATABASE_URL?: string;
  };
  /** Leaves the rooms, and an empty database. No Hall may be running on it. */
  deleteDatabase(): Promise<void>;
  remove(): Promise<void>;
}

/** When set, each data folder gets a database of its own on this PostgreSQL server. */
export const POSTGRES_URL = process.env.TEST_DATABASE_URL;

export const MODEL_DIR =
  process.env.MYCELIUM_MODEL_DIR ?? path.join(ROOT, "node_modules", ".cache", "models");

/** `postgresUrl` is the server on which to make its database, or null for the embedded one. */
export async function makeDataFolder(postgresUrl = POSTGRES_URL ?? null): Promise<DataFolder> {
  const parent = process.env.TEST_DATA_FOLDERS ?? os.tmpdir();
  const dir = await realpath(await mkdtemp(path.join(parent, "mycelium-test-")));
  const database = postgresUrl ? postgresDatabase(postgresUrl) : embeddedDatabase(dir);
  await database.create();
  return {
    dir,
    env: {
      MYCELIUM_DATA_DIR: dir,
      MYCELIUM_MODEL_DIR: MODEL_DIR,
      // Only tests of these have a reason to pay for them.
      MYCELIUM_RETENTION_SNAPSHOTS: "0",
      MYCELIUM_DATABASE_FSYNC: process.env.MYCELIUM_DATABASE_FSYNC ?? "false",
      DATABASE_URL: database.url,
    },
    async deleteDatabase() {
      await database.drop();
      await database.create();
    },
    async remove() {
      await database.drop();
      await rm(dir, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}

function embeddedDatabase(dir: string) {
  const state = path.join(dir, "hall");
  return {
    url: undefined,
    create: async () => cp(await emptyDatabase(), path.join(state, "db"), { recursive: true }),
    drop: () => rm(state, { recursive: true, force: true, maxRetries: 3 }),
  };
}

function postgresDatabase(serverUrl: string) {
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  const run = async (sql: string) => {
    const client = new pg.Client(serverUrl);
    await client.connect();
    await client.query(sql).finally(() => client.end());
  };
  return {
    url: Object.assign(new URL(serverUrl), { pathname: name }).href,
    create: () => run(`CREATE DATABASE ${name}`),
    drop: () => run(`DROP DATABASE ${name} WITH (FORCE)`),
  };
}

/** A migrated database to copy, which is several times faster than making one. */
async function emptyDatabase(): Promise<string> {
  const migrations = await readMigrations(ROOT);
  const version = createHash("sha256").update(JSON.stringify(migrations)).digest("hex");
  const folder = path.join(ROOT, ".build", "empty-databases", version.slice(0, 12));
  if (existsSync(folder)) return folder;

  await mkdir(path.dirname(folder), { recursive: true });
  const own = `${folder}-${randomUUID()}`;
  await (await openPglite(own, migrations, { fsync: false })).close();
  // Another test process may have finished first.
  await rename(own, folder).catch(() => rm(own, { recursive: true }));
  return folder;
}
