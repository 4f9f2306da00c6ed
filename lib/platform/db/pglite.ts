import { existsSync } from "node:fs";
import { readFile, rename, rm } from "node:fs/promises";
import path from "node:path";
import type { ExecProtocolOptions, messages, PGlite } from "@electric-sql/pglite";
import { vector } from "@electric-sql/pglite-pgvector";
import type { HallError } from "@/lib/platform/errors/hall-error";
import { unlessMissing } from "@/lib/platform/errors/system-error";
import { databaseUnavailable, explainDatabaseError } from "@/lib/platform/errors/to-hall-error";
import { writeAtomic } from "@/lib/platform/files/write-atomic";
import type { SqlSession } from "./database";
import { fromNewerVersion, migrate, type Migration } from "./migrate";
import { PreparingPglite } from "./preparing-pglite";
import { requireSpace } from "./require-space";

type Answer = messages.BackendMessage[];

const ENDS_POSTGRES = new Set(["FATAL", "PANIC"]);

/**
 * PostgreSQL aborts when it cannot write its log, as on a full disk. PGlite does not notice, and
 * its next query would spin for ever and take the whole process with it.
 */
export class HaltingPglite extends PreparingPglite {
  /** Once set, the instance is of no more use. */
  declare haltedBy?: HallError;

  override execProtocolStream(message: Uint8Array, options?: ExecProtocolOptions): Promise<Answer> {
    return this.unlessHalted(() => super.execProtocolStream(message, options));
  }

  protected override exchange(...steps: Uint8Array[]): Promise<Answer> {
    return this.unlessHalted(() => super.exchange(...steps));
  }

  override async close(): Promise<void> {
    await (this.haltedBy ? this.fs?.closeFs() : super.close());
  }

  private async unlessHalted(send: () => Promise<Answer>): Promise<Answer> {
    if (this.haltedBy) throw this.haltedBy;
    try {
      return await send();
    } catch (error) {
      const { severity = "FATAL" } = error as { severity?: string };
      if (!ENDS_POSTGRES.has(severity)) throw error;
      this.haltedBy = explainDatabaseError(error) ?? databaseUnavailable();
      this.haltedBy.cause = error;
      throw this.haltedBy;
    }
  }
}

/** Opens the database in `folder`, making and migrating it as needed. Nobody else may have it open. */
export async function openPglite(
  folder: string,
  migrations: readonly Migration[],
): Promise<HaltingPglite> {
  const pglite = await openUnmigrated(folder, migrations);
  try {
    await migrate(sessionOf(pglite), migrations);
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
): Promise<HaltingPglite> {
  if (existsSync(folder)) await checkFolderVersion(folder, known);
  else await initialise(folder);
  // A kill or a full disk can leave it empty, and PostgreSQL then refuses to start.
  await rm(path.join(folder, "postmaster.pid"), { force: true });
  return start(folder);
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
  const discardDraft = (): Promise<void> => rm(draft, { recursive: true, force: true });
  await discardDraft();
  try {
    await (await start(draft)).close();
    await rename(draft, folder);
  } finally {
    await discardDraft();
  }
}

/** PGlite says only that it failed, so the cause is sought on the disk and in PostgreSQL's log. */
async function start(folder: string): Promise<HaltingPglite> {
  let lastWords = "";
  const onStderr = (line: string): boolean => {
    lastWords = /\b(?:FATAL|PANIC): +(.*)/.exec(line)?.[1] ?? lastWords;
    return false;
  };
  const pglite = new HaltingPglite(folder, { extensions: { vector }, onStderr });
  // With nothing else to wait for, Node would wait for V8 to finish optimising the WebAssembly.
  const stayAwake = setInterval(() => {}, 60_000);
  try {
    await pglite.waitReady.finally(() => setImmediate(() => clearInterval(stayAwake)));
    return pglite;
  } catch (error) {
    await requireSpace(folder);
    throw lastWords ? new Error(`The database in ${folder} did not open: ${lastWords}`) : error;
  }
}

/** The PostgreSQL inside PGlite, which cannot open the folder of another major version. */
export const POSTGRES_MAJOR = 19;

/** Repeats the database's own history, which cannot be read without writing to the folder. */
const HISTORY_FILE = "mycelium-migrations.txt";

/** Refuses the folder of a newer version before a byte of it has changed. */
async function checkFolderVersion(folder: string, migrations: readonly Migration[]): Promise<void> {
  const major = Number(await read(folder, "PG_VERSION"));
  if (major > POSTGRES_MAJOR) throw fromNewerVersion(`PostgreSQL ${major}`);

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
