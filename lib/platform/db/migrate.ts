import { randomUUID } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import path from "node:path";
import { sha256 } from "@/lib/platform/crypto/secrets";
import { StartError } from "@/lib/platform/errors/hall-error";
import { errorMessage } from "@/lib/platform/errors/system-error";
import type { SqlSession } from "./database";

export interface Migration {
  readonly name: string;
  readonly sql: string;
  readonly checksum: string;
}

export type AppliedMigration = Pick<Migration, "name" | "checksum">;

/** Prisma's own table, so that `prisma migrate status` agrees with what was applied here. */
const CREATE_HISTORY = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id VARCHAR(36) PRIMARY KEY,
    checksum VARCHAR(64) NOT NULL,
    finished_at TIMESTAMPTZ,
    migration_name VARCHAR(255) NOT NULL,
    logs TEXT,
    rolled_back_at TIMESTAMPTZ,
    started_at TIMESTAMPTZ NOT NULL DEFAULT now(),
    applied_steps_count INTEGER NOT NULL DEFAULT 0
  )`;

export async function readMigrations(appDir: string): Promise<Migration[]> {
  const root = path.join(appDir, "prisma", "migrations");
  const entries = await readdir(root, { withFileTypes: true });
  const names = entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
  return Promise.all(
    names.sort().map(async (name) => {
      const sql = await readFile(path.join(root, name, "migration.sql"), "utf8");
      return { name, sql, checksum: sha256(sql) };
    }),
  );
}

/** The caller makes sure that no other server migrates at the same time. */
export async function migrate(sql: SqlSession, migrations: readonly Migration[]): Promise<void> {
  for (const migration of await findPending(sql, migrations)) {
    await sql.exec("BEGIN");
    await apply(sql, migration).catch(async (error: unknown) => {
      await sql.exec("ROLLBACK");
      throw error;
    });
    await sql.exec("COMMIT");
  }
}

/** The same, inside a transaction of the caller's. */
export async function migrateWithin(
  sql: SqlSession,
  migrations: readonly Migration[],
): Promise<void> {
  for (const migration of await findPending(sql, migrations)) await apply(sql, migration);
}

/** The migrations that the database has had. It refuses one with any that is not `known`. */
export async function readHistory(
  sql: SqlSession,
  known: readonly Migration[],
): Promise<AppliedMigration[]> {
  const [history] = await sql.query<{ name: string | null }>(
    "SELECT to_regclass('_prisma_migrations')::text AS name",
  );
  if (!history?.name) return [];

  const applied = await sql.query<AppliedMigration>(
    `SELECT migration_name AS name, checksum FROM _prisma_migrations
     WHERE finished_at IS NOT NULL AND rolled_back_at IS NULL ORDER BY name`,
  );
  const stranger = findStranger(applied, known);
  if (stranger && !applied.some(({ name }) => name === known[0]?.name)) {
    throw new StartError(
      `The database has the Prisma migrations of another program, or of another version of this one ` +
        `(${stranger.name}). It has not been touched. Give the Hall a database of its own.`,
    );
  }
  if (stranger) throw fromNewerVersion(`migration ${stranger.name}`);
  return applied;
}

export function findStranger(
  applied: readonly AppliedMigration[],
  known: readonly Migration[],
): AppliedMigration | undefined {
  return applied.find(
    (row) => !known.some(({ name, checksum }) => name === row.name && checksum === row.checksum),
  );
}

export function fromNewerVersion(sign: string): StartError {
  return new StartError(
    `The database was written by another version of Mycelium Hall, newer than this one (${sign}). ` +
      "It has not been touched. Update this copy and start again.",
  );
}

async function findPending(
  sql: SqlSession,
  migrations: readonly Migration[],
): Promise<Migration[]> {
  const applied = await readHistory(sql, migrations);
  if (applied.length === 0) await sql.exec(CREATE_HISTORY);
  return migrations.filter(({ name }) => !applied.some((row) => row.name === name));
}

async function apply(sql: SqlSession, migration: Migration): Promise<void> {
  try {
    await sql.exec(migration.sql);
    await sql.query(
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, now(), 1)`,
      [randomUUID(), migration.checksum, migration.name],
    );
  } catch (error) {
    throw new StartError(
      `Migration ${migration.name} failed and was rolled back: ${errorMessage(error)}`,
    );
  }
}
