import { createHash } from "node:crypto";
import fs from "node:fs/promises";
import { existsSync } from "node:fs";
import path from "node:path";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { unlessMissing } from "@/lib/errors/system-error";
import { removeFile, syncFolders } from "./durable";
import { findKeyFault, folderOf, nameOf } from "./key";
import { KeyLocator } from "./key-locator";

export interface Replacement {
  readonly key: string;
  readonly file: string;
  readonly bytes: Buffer;
  /** What the file holds now, if it exists. */
  readonly before?: Buffer;
}

/** Exists from before a batch's first write until after its last. It is in the room, where any server finds it. */
export const JOURNAL = ".unfinished-batch.json";

const journalSchema = z.array(
  z.object({
    key: z.string().refine((key) => findKeyFault(key) === undefined),
    written: z.string(),
    before: z.base64().optional(),
  }),
);

type Journal = z.infer<typeof journalSchema>;

/** Writes every file and runs `commit`, or else leaves every file as it was. Needs the room's lock. */
export async function replaceFiles<T>(
  roomDir: string,
  replacements: readonly Replacement[],
  commit: () => Promise<T>,
): Promise<T> {
  const journal = replacements.map(({ key, bytes, before }) => ({
    key,
    written: digest(bytes),
    before: before?.toString("base64"),
  }));
  // One rename is atomic by itself.
  const isBatch = replacements.length > 1;
  if (isBatch) {
    await writeFileAtomic(path.join(roomDir, JOURNAL), JSON.stringify(journal));
    await syncFolders([roomDir]);
  }

  let result: T;
  try {
    await writeAll(roomDir, replacements);
    result = await commit();
  } catch (error) {
    await undo(roomDir, journal);
    if (isBatch) await removeFile(roomDir, JOURNAL);
    throw error;
  }
  if (isBatch) await removeFile(roomDir, JOURNAL);
  return result;
}

/** Takes back a batch that a crash cut short, and gives its keys. Needs the room's lock. */
export async function undoUnfinishedBatch(roomDir: string): Promise<string[]> {
  const journalPath = path.join(roomDir, JOURNAL);
  if (!existsSync(journalPath)) return [];

  const journal = await fs
    .readFile(journalPath, "utf8")
    .then((text) => journalSchema.parse(JSON.parse(text)))
    .catch((): Journal => []);
  await undo(roomDir, journal);
  await removeFile(roomDir, JOURNAL);
  return journal.map(({ key }) => key);
}

async function writeAll(roomDir: string, replacements: readonly Replacement[]): Promise<void> {
  const changedFolders = new Set<string>();
  for (const folder of new Set(replacements.map(({ file }) => folderOf(file)))) {
    const dir = path.join(roomDir, folder);
    for (let at = dir; !existsSync(at); at = path.dirname(at)) changedFolders.add(path.dirname(at));
    if (!existsSync(dir)) await fs.mkdir(dir, { recursive: true });
    changedFolders.add(dir);
  }

  // Nothing may still be writing when a failure is undone.
  const outcomes = await Promise.allSettled(
    replacements.map(({ file, bytes }) => writeFileAtomic(path.join(roomDir, file), bytes)),
  );
  const failure = outcomes.find((outcome) => outcome.status === "rejected");
  if (failure) throw failure.reason;
  await syncFolders(changedFolders);
}

/** A file that holds anything but the batch's bytes was never replaced, or has been edited since. */
async function undo(roomDir: string, journal: Journal): Promise<void> {
  const locator = new KeyLocator(roomDir);
  for (const { key, written, before } of journal) {
    if (!locator.isFolder(folderOf(key))) continue;
    await removeTemporaryFiles(roomDir, key);

    const file = locator.find(key);
    if (file === undefined) continue;
    const target = path.join(roomDir, file);
    if (digest(await fs.readFile(target)) !== written) continue;
    if (before === undefined) {
      await removeFile(roomDir, file);
    } else {
      await writeFileAtomic(target, Buffer.from(before, "base64"));
      await syncFolders([path.dirname(target)]);
    }
  }
}

/** write-file-atomic names them after their target, with a long number added. */
async function removeTemporaryFiles(roomDir: string, key: string): Promise<void> {
  const dir = path.join(roomDir, folderOf(key));
  for (const name of (await unlessMissing(fs.readdir(dir))) ?? []) {
    if (name.replace(/\.md\.\d{5,}$/i, "/") === `${nameOf(key)}/`) {
      await fs.rm(path.join(dir, name), { force: true });
    }
  }
}

function digest(bytes: Buffer): string {
  return createHash("sha256").update(bytes).digest("hex");
}
