import { setImmediate } from "node:timers/promises";
import { type Room, withRoomFiles } from "@/lib/modules/rooms";
import { discardDrafts } from "@/lib/platform/files/write-atomic";
import { type Problem, readStamp } from "../format/note-file";
import { joinPath } from "../key";
import { withPrefix } from "../read-memories";
import type { MemoryContext } from "../service";
import { listFolder } from "../store/list-folder";
import type { Target } from "../store/sync-files";

export interface ScanOptions {
  /** Otherwise a file with the stamp that the index has is taken to be unchanged. */
  readonly readsEverything?: boolean;
  /** Called before each folder is listed. */
  readonly onFolder: (folder: string) => void;
}

export interface Scan {
  readonly targets: Target[];
  readonly problems: Problem[];
}

const PAGE_SIZE = 250;

/** Finds where the disk and the index may differ, in a folder and all below it. */
export async function scanFolder(
  context: MemoryContext,
  room: Room,
  folder: string,
  { readsEverything, onFolder }: ScanOptions,
): Promise<Scan> {
  const files = new Map<string, string>();
  const problems: Problem[] = [];
  const queue = [folder];
  for (const next of queue) {
    onFolder(next);
    const listing = listFolder(room.dir, next);
    for (const child of listing.folders) queue.push(child);
    for (const [key, file] of listing.files) files.set(key, file);
    for (const problem of listing.problems) problems.push(problem);
    // Whatever is still there once the lock is free was left by a kill.
    if (listing.drafts.length > 0) {
      await withRoomFiles(context, room, async () => discardDrafts(listing.drafts));
    }
    await setImmediate();
  }

  const gone: Target[] = [];
  for await (const { key, file, stamp } of indexedFiles(context, room, folder)) {
    if (!files.has(key)) gone.push({ key });
    else if (!readsEverything && files.get(key) === file && readStamp(room.dir, file) === stamp) {
      files.delete(key);
    }
  }
  return { targets: [...gone, ...[...files].map(([key, file]) => ({ key, file }))], problems };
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
