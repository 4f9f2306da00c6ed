import { readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { StartError } from "@/lib/platform/errors/hall-error";
import { unlessMissing } from "@/lib/platform/errors/system-error";
import type { SqlSession } from "./database";

const NEXT_STEP =
  "Nothing has been rolled back. To set it aside, and come back from the rooms' files and the latest snapshot, run: mycelium recover";

/** The embedded database's files are not as PostgreSQL left them. */
export class DamagedDatabase extends StartError {
  constructor(
    folder: string,
    readonly fault: string,
  ) {
    super(`The database in ${folder} is damaged: ${fault}. ${NEXT_STEP}`);
  }
}

export function describeStall(folder: string, seconds: number): string {
  return `The database in ${folder} made no progress in opening for ${seconds} s. ${NEXT_STEP}`;
}

/** Written when an opening has stalled, so that `mycelium recover` need not stall in its turn. */
export function stallFileIn(folder: string): string {
  return path.join(folder, "mycelium-stalled.txt");
}

/** Exists from a start until a clean stop of a database that has shown no damage. */
function doubtFileIn(folder: string): string {
  return path.join(folder, "mycelium-unchecked.txt");
}

/** Resolves to whether the last server on this folder left it in doubt too. */
export async function markInDoubt(folder: string): Promise<boolean> {
  const file = doubtFileIn(folder);
  if ((await unlessMissing(readFile(file))) !== undefined) return true;
  await writeFile(file, "");
  return false;
}

export async function clearDoubt(folder: string): Promise<void> {
  await rm(doubtFileIn(folder), { force: true });
}

const TABLES = `
  SELECT indrelid::regclass::text AS name,
         pg_relation_size(indrelid) > 8 * 1024 * 1024 AS "isLarge",
         (SELECT string_agg(quote_ident(attname) || ' DESC', ', ' ORDER BY array_position(indkey::int2[], attnum))
          FROM pg_attribute WHERE attrelid = indrelid AND attnum = ANY (indkey)) AS "lastFirst"
  FROM pg_index JOIN pg_class ON pg_class.oid = indrelid
  WHERE indisprimary AND relnamespace = 'public'::regnamespace`;

/**
 * Has PostgreSQL read the tables, and so throws at a file that is missing or cut short, or a page
 * that fails its checksum. Unless it is thorough, it reads only the last row of a large table.
 */
export async function readEveryTable(sql: SqlSession, isThorough: boolean): Promise<void> {
  const tables = await sql.query<{ name: string; isLarge: boolean; lastFirst: string }>(TABLES);
  const scans = tables
    .filter(({ isLarge }) => isThorough || !isLarge)
    .map(({ name }) => `SELECT count(ctid) FROM ${name};`);
  const lookUps = tables.map(
    ({ name, lastFirst }) => `SELECT ctid FROM ${name} ORDER BY ${lastFirst} LIMIT 1;`,
  );
  // A script is one transaction, which the setting does not outlive.
  await sql.exec([...scans, "SET LOCAL enable_seqscan = off;", ...lookUps].join("\n"));
}
