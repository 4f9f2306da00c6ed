import { existsSync } from "node:fs";
import { readFile, rename, rm } from "node:fs/promises";
import path from "node:path";
import { messages, type PGlite } from "@electric-sql/pglite";
import { StartError } from "@/lib/platform/errors/hall-error";
import { errorMessage, unlessMissing } from "@/lib/platform/errors/system-error";
import { toHallError } from "@/lib/platform/errors/to-hall-error";
import { syncFolders, syncTree, writeAtomic } from "@/lib/platform/files/write-atomic";
import { checkFiles, DamagedDatabase, markInDoubt, stallFileIn } from "./damage";
import type { SqlSession } from "./database";
import { HaltingPglite, type PgliteOptions } from "./halting-pglite";
import { fromNewerVersion, migrate, type Migration } from "./migrate";
import { requireSpace } from "./require-space";

/** Opens the database in `folder`, making and migrating it as needed. Nobody else may have it open. */
export async function openPglite(
  folder: string,
  migrations: readonly Migration[],
  options?: PgliteOptions,
): Promise<HaltingPglite> {
  const pglite = await openUnmigrated(folder, migrations, options);
  try {
    await migrate(sessionOf(pglite), migrations);
    await pglite.sync();
    await noteFolderVersion(folder, migrations);
    await pglite.learnTables();
  } catch (error) {
    await pglite.close();
    throw error;
  }
  return pglite;
}

export async function openUnmigrated(
  folder: string,
  known: readonly Migration[],
  options: PgliteOptions = {},
): Promise<HaltingPglite> {
  if (existsSync(folder)) await checkFolderVersion(folder, known);
  else await initialise(folder, options);
  const wasInDoubt = await markInDoubt(folder);
  // A kill or a full disk can leave it empty, and PostgreSQL then refuses to start.
  await rm(path.join(folder, "postmaster.pid"), { force: true });

  const pglite = await start(folder, options);
  try {
    await checkFiles(sessionOf(pglite), folder, wasInDoubt);
  } catch (error) {
    // A clean stop would write to a damaged database, and could hide the signs from the next start.
    await pglite.abandon();
    throw blameFiles(folder, error);
  }
  pglite.noteChecked();
  await rm(stallFileIn(folder), { force: true });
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
async function initialise(folder: string, { fsync = true }: PgliteOptions): Promise<void> {
  const draft = `${folder}.draft`;
  const discardDraft = (): Promise<void> => rm(draft, { recursive: true, force: true });
  await discardDraft();
  try {
    await (await start(draft, { fsync: false })).close();
    if (fsync) await syncTree(draft);
    await rename(draft, folder);
    await syncFolders([path.dirname(folder)]);
  } finally {
    await discardDraft();
  }
}

/** PGlite says only that it failed, so the cause is sought on the disk and in PostgreSQL's log. */
async function start(folder: string, options: PgliteOptions): Promise<HaltingPglite> {
  let lastWords = "";
  const onLog = (line: string): void => {
    lastWords ||= /\b(?:FATAL|PANIC): +(.*)/.exec(line)?.[1] ?? "";
  };
  const pglite = new HaltingPglite(folder, options, onLog);
  // With nothing else to wait for, Node would wait for V8 to finish optimising the WebAssembly.
  const stayAwake = setInterval(() => {}, 60_000);
  try {
    await pglite.waitReady.finally(() => setImmediate(() => clearInterval(stayAwake)));

    return pglite;
  } catch (error) {
    await pglite.abandon();
    await requireSpace(folder);
    if (error instanceof messages.DatabaseError) lastWords ||= error.message;
    if (NOT_DAMAGE.test(lastWords)) {
      throw new StartError(`The database in ${folder} did not open: ${lastWords}`);
    }
    throw lastWords ? new DamagedDatabase(folder, lastWords) : error;
  }
}

/** What stops a sound database too, and is mended without losing anything. */
const NOT_DAMAGE = /permission|not permitted|read-only|no space|quota|out of memory|too many open/i;

function blameFiles(folder: string, error: unknown): unknown {
  const fault = errorMessage((error instanceof Error && error.cause) || error);
  const isOfDisk = toHallError(error).kind === "storage" || NOT_DAMAGE.test(fault);
  return isOfDisk ? error : new DamagedDatabase(folder, fault);
}

/** The PostgreSQL inside PGlite, which cannot open the folder of another major version. */
export const POSTGRES_MAJOR = 19;

/** Repeats the database's own history, which cannot be read without writing to the folder. */
const HISTORY_FILE = "mycelium-migrations.txt";

/** Refuses the folder of a newer version before a byte of it has changed. */
async function checkFolderVersion(folder: string, migrations: readonly Migration[]): Promise<void> {
  const major = Number(await read(folder, "PG_VERSION"));
  if (major > POSTGRES_MAJOR) throw fromNewerVersion(`PostgreSQL ${major}`);
  // Without this file PGlite would make an empty database over what is there.
  if (!major && existsSync(path.join(folder, "base"))) {
    throw new DamagedDatabase(folder, "its PG_VERSION is missing or unreadable");
  }

  const stranger = (await read(folder, HISTORY_FILE))
    .split("\n")
    .find((line) => /^\d+_\w+$/.test(line) && !migrations.some(({ name }) => name === line));
  if (stranger) throw fromNewerVersion(`migration ${stranger}`);
}

async function noteFolderVersion(folder: string, migrations: readonly Migration[]): Promise<void> {
  const history = migrations.map(({ name }) => `${name}\n`).join("");
  if ((await read(folder, HISTORY_FILE)) === history) return;
  await writeAtomic(path.join(folder, HISTORY_FILE), history);
}

async function read(folder: string, name: string): Promise<string> {
  return (await unlessMissing(readFile(path.join(folder, name), "utf8"))) ?? "";
}
