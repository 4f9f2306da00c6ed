import { existsSync, renameSync } from "node:fs";
import fs from "node:fs/promises";
import path from "node:path";
import * as z from "zod";
import { sha256 } from "@/lib/platform/crypto/secrets";
import {
  discardDrafts,
  discardOriginal,
  keepAsDraft,
  syncFolders,
  writeAtomic,
  writeDraft,
} from "@/lib/platform/files/write-atomic";
import { findKeyFault, folderOf } from "../key";
import { KeyLocator } from "./key-locator";
import { listFolder } from "./list-folder";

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

/**
 * Writes every file and commits, or else leaves every file as it was. `prepare` gives the commit, and
 * runs once the files are in place, while their folders are flushed. Needs the room's lock.
 */
export async function replaceFiles<T>(
  roomDir: string,
  replacements: readonly Replacement[],
  prepare: () => Promise<() => Promise<T>>,
): Promise<T> {
  const journal = replacements.map(({ key, bytes, before }) => ({
    key,
    written: sha256(bytes),
    before: before?.toString("base64"),
  }));
  // One rename is atomic by itself.
  const isBatch = replacements.length > 1;
  if (isBatch) {
    await writeAtomic(path.join(roomDir, JOURNAL), JSON.stringify(journal));
    await syncFolders([roomDir]);
  }

  const originals = keepOriginals(roomDir, replacements);
  let result: T;
  try {
    const work = [syncFolders(await writeAll(roomDir, replacements)), prepare()] as const;
    // Neither may still be running when a failure is undone.
    await Promise.allSettled(work);
    const [, commit] = await Promise.all(work);
    result = await commit();
  } catch (error) {
    await undo(roomDir, journal, originals);
    if (isBatch) await removeFile(roomDir, JOURNAL);
    throw error;
  } finally {
    for (const original of originals.values()) discardOriginal(original);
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
  const locator = new KeyLocator(roomDir);
  for (const folder of new Set(journal.map(({ key }) => folderOf(key)))) {
    if (locator.isFolder(folder)) discardDrafts(listFolder(roomDir, folder).drafts);
  }
  await undo(roomDir, journal);
  await removeFile(roomDir, JOURNAL);
  return journal.map(({ key }) => key);
}

/** By key. Putting one back then takes no space, which a disk that has just filled up lacks. */
function keepOriginals(roomDir: string, replacements: readonly Replacement[]): Map<string, string> {
  const originals = new Map<string, string>();
  for (const { key, file, before } of replacements) {
    const original = before && keepAsDraft(path.join(roomDir, file));
    if (original) originals.set(key, original);
  }
  return originals;
}

/** Gives the folders that are yet to be flushed. */
async function writeAll(
  roomDir: string,
  replacements: readonly Replacement[],
): Promise<Set<string>> {
  const changedFolders = new Set<string>();
  for (const folder of new Set(replacements.map(({ file }) => folderOf(file)))) {
    const dir = path.join(roomDir, folder);
    for (let at = dir; !existsSync(at); at = path.dirname(at)) changedFolders.add(path.dirname(at));
    if (!existsSync(dir)) await fs.mkdir(dir, { recursive: true });
    changedFolders.add(dir);
  }

  // Nothing may still be writing when a failure is undone.
  const outcomes = await Promise.allSettled(
    replacements.map(async ({ file, bytes }) => {
      const target = path.join(roomDir, file);
      return { target, draft: await writeDraft(target, bytes) };
    }),
  );
  const written = outcomes.flatMap((outcome) => ("value" in outcome ? outcome.value : []));
  try {
    for (const outcome of outcomes) if ("reason" in outcome) throw outcome.reason;
    for (const { draft, target } of written) renameSync(draft, target);
  } catch (error) {
    discardDrafts(written.map(({ draft }) => draft));
    throw error;
  }
  return changedFolders;
}

/** A file that holds anything but the batch's bytes was never replaced, or has been edited since. */
async function undo(
  roomDir: string,
  journal: Journal,
  originals?: ReadonlyMap<string, string>,
): Promise<void> {
  const locator = new KeyLocator(roomDir);
  for (const { key, written, before } of journal) {
    const file = locator.isFolder(folderOf(key)) ? locator.find(key) : undefined;
    if (file === undefined) continue;
    const target = path.join(roomDir, file);
    if (sha256(await fs.readFile(target)) !== written) continue;
    if (before === undefined) {
      await removeFile(roomDir, file);
      continue;
    }
    const original = originals?.get(key);
    if (original && existsSync(original)) await fs.rename(original, target);
    else await writeAtomic(target, Buffer.from(before, "base64"));
    await syncFolders([path.dirname(target)]);
  }
}

/** Also removes the folders that this leaves empty, apart from the room's top level. */
export async function removeFile(roomDir: string, file: string): Promise<void> {
  await fs.rm(path.join(roomDir, file), { force: true });
  let folder = folderOf(file);
  while (folder.includes("/") && (await removeIfEmpty(path.join(roomDir, folder)))) {
    folder = folderOf(folder);
  }
  await syncFolders([path.join(roomDir, folder)]);
}

async function removeIfEmpty(dir: string): Promise<boolean> {
  return fs.rmdir(dir).then(
    () => true,
    () => false,
  );
}
