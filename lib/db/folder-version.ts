import { readFile } from "node:fs/promises";
import path from "node:path";
import { unlessMissing } from "@/lib/errors/system-error";
import { writeWhole } from "@/lib/files/write-whole";
import { fromNewerVersion, type Migration } from "./migrate";

/** The PostgreSQL inside PGlite, which cannot open the folder of another major version. */
export const POSTGRES_MAJOR = 19;

/** Repeats the database's own history, which cannot be read without writing to the folder. */
const HISTORY_FILE = "mycelium-migrations.txt";

/** Refuses the folder of a newer version before a byte of it has changed. */
export async function checkFolderVersion(
  folder: string,
  migrations: readonly Migration[],
): Promise<void> {
  const major = Number(await read(folder, "PG_VERSION"));
  if (major > POSTGRES_MAJOR) throw fromNewerVersion(`PostgreSQL ${major}`);

  const stranger = (await read(folder, HISTORY_FILE))
    .split("\n")
    .find((line) => /^\d+_\w+$/.test(line) && !migrations.some(({ name }) => name === line));
  if (stranger) throw fromNewerVersion(`migration ${stranger}`);
}

export async function noteFolderVersion(
  folder: string,
  migrations: readonly Migration[],
): Promise<void> {
  const history = migrations.map(({ name }) => `${name}\n`).join("");
  if ((await read(folder, HISTORY_FILE)) === history) return;
  await writeWhole(path.join(folder, HISTORY_FILE), history);
}

async function read(folder: string, name: string): Promise<string> {
  return (await unlessMissing(readFile(path.join(folder, name), "utf8"))) ?? "";
}
