import { createReadStream, existsSync, readdirSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { StartError } from "@/lib/platform/errors/hall-error";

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

export function describeStall(folder: string): string {
  return `The database in ${folder} makes no progress, so the Hall has stopped. ${NEXT_STEP}`;
}

/** Written when the database has stalled, so that `mycelium recover` need not stall in its turn. */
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
  // An earlier version leaves only PostgreSQL's own sign of an unclean stop.
  const wasInDoubt = existsSync(file) || existsSync(path.join(folder, "postmaster.pid"));
  await writeFile(file, "");
  return wasInDoubt;
}

export async function clearDoubt(folder: string): Promise<void> {
  await rm(doubtFileIn(folder), { force: true });
}

const PAGE_BYTES = 8192;
/** A larger table is read through only by a thorough check. */
const LARGE_BYTES = 4 * 1024 * 1024;

/** Throws the first sign of damage that it finds. */
export async function checkFiles(
  sql: SqlSession,
  folder: string,
  isThorough: boolean,
): Promise<void> {
  await readEveryTable(sql, isThorough);
  if (isThorough) await requireWholeWal(sql, folder);
}

/** PostgreSQL opens a folder whose WAL has lost its end, hides those commits, and goes on writing. */
async function requireWholeWal(sql: SqlSession, folder: string): Promise<void> {
  const [{ end, database } = { end: Infinity, database: "" }] = await sql.query<{
    end: number;
    database: string;
  }>(
    `SELECT (pg_current_wal_insert_lsn() - '0/0')::float8 AS "end", oid::text AS database
     FROM pg_database WHERE datname = current_database()`,
  );
  const relations = path.join(folder, "base", database);
  for (const name of readdirSync(relations).filter((name) => /^\d+(\.\d+)?$/.test(name))) {
    if ((await readNewestLsn(path.join(relations, name))) > end) {
      throw new Error("its tables are ahead of its WAL, so some of that was lost");
    }
  }
}

/** Each page starts with the place in the WAL at which it last changed, as two 32-bit halves. */
async function readNewestLsn(file: string): Promise<number> {
  let newest = 0;
  for await (const chunk of createReadStream(file, { highWaterMark: 128 * PAGE_BYTES })) {
    const pages = chunk as Buffer;
    for (let at = 0; at + PAGE_BYTES <= pages.length; at += PAGE_BYTES) {
      newest = Math.max(newest, pages.readUInt32LE(at) * 2 ** 32 + pages.readUInt32LE(at + 4));
    }
  }
  return newest;
}

const TABLES = `
  SELECT indrelid::regclass::text AS name,
         pg_relation_size(indrelid) > ${LARGE_BYTES} AS "isLarge",
         (SELECT string_agg(quote_ident(attname) || ' DESC', ', ' ORDER BY array_position(indkey::int2[], attnum))
          FROM pg_attribute WHERE attrelid = indrelid AND attnum = ANY (indkey)) AS "lastFirst"
  FROM pg_index JOIN pg_class ON pg_class.oid = indrelid
  WHERE indisprimary AND relnamespace = 'public'::regnamespace`;

/**
 * Has PostgreSQL read the tables, and so throws at a file that is missing or cut short, or a page
 * that fails its checksum. Unless it is thorough, it reads only the last row of a large table.
 */
async function readEveryTable(sql: SqlSession, isThorough: boolean): Promise<void> {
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
