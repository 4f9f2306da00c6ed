import { existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { PGlite } from "@electric-sql/pglite";
import { vector } from "@electric-sql/pglite-pgvector";
import type { SqlSession } from "./database";
import { migrate, type Migration } from "./migrate";

/** Opens the database in `folder`, making and migrating it as needed. */
export async function openPglite(
  folder: string,
  migrations: readonly Migration[],
): Promise<PGlite> {
  if (!existsSync(folder)) await initialise(folder);

  const pglite = await PGlite.create(folder, { extensions: { vector } });
  try {
    await migrate(sessionOf(pglite), migrations);
  } catch (error) {
    await pglite.close();
    throw error;
  }
  return pglite;
}

export function sessionOf(pglite: PGlite): SqlSession {
  return {
    exec: async (sql) => void (await pglite.exec(sql)),
    query: async <Row>(sql: string, parameters?: unknown[]) =>
      (await pglite.query<Row>(sql, parameters)).rows,
  };
}

/** Made aside and then renamed, so that a first start which is cut short leaves no half database. */
async function initialise(folder: string): Promise<void> {
  const draft = `${folder}.draft`;
  await rm(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  await rename(draft, folder);
}
