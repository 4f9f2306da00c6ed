import { setImmediate } from "node:timers/promises";
import { type Room, withRoomFiles } from "@/lib/modules/rooms";
import { discardDrafts } from "@/lib/platform/files/write-atomic";
import { isProblem, type Problem, readNoteFile, readStamp } from "../format/note-file";
import { joinPath, keyOfFile } from "../key";
import { withPrefix } from "../read-memories";
import type { MemoryContext } from "../service";
import { listFolder } from "../store/list-folder";
import type { Target } from "../store/sync-files";
import { type IgnoreRules, isWrittenByHall } from "./ignore-rules";

export interface ScanOptions {
  readonly rules: IgnoreRules;
  /** Otherwise a file with the stamp that the index has is taken to be unchanged. */
  readonly readsEverything?: boolean;
  /** Called before each folder is listed. */
  readonly onFolder: (folder: string) => void;
}

export interface Scan {
  readonly targets: Target[];
  readonly problems: Problem[];
  /** The files, and the folders with a final slash, that the rules name. No such folder was listed. */
  readonly skipped: string[];
}

const PAGE_SIZE = 250;

/** Finds where the disk and the index may differ, in a folder and all below it. */
export async function scanFolder(
  context: MemoryContext,
  room: Room,
  folder: string,
  { rules, readsEverything, onFolder }: ScanOptions,
): Promise<Scan> {
  const files = new Map<string, string>();
  const problems: Problem[] = [];
  const skipped: string[] = [];
  const queue = [folder];

  for (const next of queue) {
    if (rules.namesFolder(next)) {
      skipped.push(`${next}/`);
      continue;
    }
    onFolder(next);
    const listing = listFolder(room.dir, next);
    for (const child of listing.folders) queue.push(child);
    for (const [key, file] of listing.files) {
      if (rules.namesFile(file)) skipped.push(file);
      else files.set(key, file);
    }
    for (const problem of listing.problems) {
      if (!rules.namesFile(problem.file)) problems.push(problem);
    }
    // Whatever is still there once the lock is free was left by a kill.
    if (listing.drafts.length > 0) {
      await withRoomFiles(context, room, async () => discardDrafts(listing.drafts));
    }
    await setImmediate();
  }

  const gone: Target[] = [];
  for await (const { key, file, stamp } of indexedFiles(context, room, folder)) {
    // A note that the rules name is read again too, and stays if the Hall wrote it.
    if (!files.has(key)) gone.push({ key, file });
    else if (!readsEverything && files.get(key) === file && readStamp(room.dir, file) === stamp) {
      files.delete(key);
    }
  }
  const targets = [...gone, ...[...files].map(([key, file]) => ({ key, file }))];
  return { targets, problems, skipped };
}

/** The Hall's own notes among what a scan skipped. It reads every file, so no rescan does it. */
export async function findOwnNotes(
  room: Room,
  skipped: readonly string[],
  signal: AbortSignal,
): Promise<Target[]> {
  const targets: Target[] = [];
  const queue = [...skipped];

  for (const entry of queue) {
    signal.throwIfAborted();
    if (entry.endsWith("/")) {
      const { folders, files } = listFolder(room.dir, entry.slice(0, -1));
      for (const folder of folders) queue.push(`${folder}/`);
      for (const file of files.values()) queue.push(file);
    } else {
      const [key, reading] = [keyOfFile(entry), readNoteFile(room.dir, entry)];
      const isOwn = reading && !isProblem(reading) && isWrittenByHall(reading);
      if (key && isOwn) targets.push({ key, file: entry });
    }
    await setImmediate();
  }
  return targets;
}

async function* indexedFiles(
  context: MemoryContext,
  room: Room,
  folder: string,
): AsyncGenerator<{ key: string; file: string; stamp: string }> {
  for (let after: string | undefined = ""; after !== undefined; await setImmediate()) {
    const page: { key: string; file: string; stamp: string }[] =
      await context.db.prisma.memory.findMany({
        where: { ...withPrefix(room, joinPath(folder, "")), AND: { key: { gt: after } } },
        select: { key: true, file: true, stamp: true },
        orderBy: { key: "asc" },
        take: PAGE_SIZE,
      });
    yield* page;
    after = page[PAGE_SIZE - 1]?.key;
  }
}
