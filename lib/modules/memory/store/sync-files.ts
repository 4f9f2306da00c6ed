import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { type Room, withRoomFiles } from "@/lib/modules/rooms";
import { Prisma } from "@/lib/platform/db/generated/client";
import { HallError } from "@/lib/platform/errors/hall-error";
import { giveWay } from "@/lib/platform/turns";
import {
  isMidSave,
  isProblem,
  type NoteFile,
  type Problem,
  readNoteFile,
  readStamp,
} from "../format/note-file";
import type { MemoryContext } from "../service";
import { IgnoreRules, skippedProblem } from "../watch/ignore-rules";
import { KeyLocator } from "./key-locator";
import { listFolder } from "./list-folder";
import { type MemoryRow, rowsUnder, selectByKey, selectMemories } from "./memory-rows";
import { isRereading, type MemoryChange, recordChanges } from "./record-changes";
import { undoUnfinishedBatch } from "./replace-files";

export interface Target {
  readonly key: string;
  /** Where a listing last showed it, which saves listing its folder again. */
  readonly file?: string;
}

/** A memory's file, and its row, which agrees with the file. */
export interface Current {
  readonly row: MemoryRow;
  readonly source: NoteFile;
}

export interface Synced {
  readonly current: ReadonlyMap<string, Current>;
  readonly changes: readonly MemoryChange[];
  readonly problems: readonly Problem[];
}

/** How often one sync, of however many files, looks again at those that are being saved. */
const SAVE_CHECKS = 100;
const SAVE_CHECK_MS = 10;

/** The room's lock, with any batch that a crash cut short taken back first. */
export async function withMemoryFiles<T>(
  context: MemoryContext,
  room: Room,
  work: () => Promise<T>,
): Promise<T> {
  return withRoomFiles(context, room, async () => {
    if (!existsSync(room.dir)) {
      throw new HallError("not_found", `The folder of room "${room.name}" is gone.`);
    }
    const undone = await undoUnfinishedBatch(room.dir);
    if (undone.length > 0) {
      context.logger.warn(
        `${room.name}: took back an unfinished batch of ${undone.length} memories.`,
      );
      const targets = undone.map((key) => ({ key }));
      await syncFiles(context, room, targets);
    }
    return work();
  });
}

/** Reads the targets' files and indexes whatever differs. Needs the room's lock. */
export async function syncFiles(
  context: MemoryContext,
  room: Room,
  targets: readonly Target[],
  locator = new KeyLocator(room.dir),
): Promise<Synced> {
  const keys = targets.map(({ key }) => key);
  const known = await selectByKey(context.db, room, keys);
  const rows = new Map<string, MemoryRow>(known.map((row) => [row.key, row]));
  const sources = new Map<string, NoteFile>();
  const changes: MemoryChange[] = [];
  const problems: Problem[] = [];
  let checksLeft = SAVE_CHECKS;

  for (const { key, file } of targets) {
    await giveWay();
    const previous = rows.get(key);
    let reading = read(room, file) ?? read(room, locator.find(key));
    while (isMidSave(room.dir, previous, reading) && checksLeft-- > 0) {
      await sleep(SAVE_CHECK_MS);
      reading = read(room, new KeyLocator(room.dir).find(key));
    }
    const source = reading && !isProblem(reading) ? reading : undefined;
    if (reading && isProblem(reading)) problems.push(reading);
    if (source) sources.set(key, source);

    const change = { key, previous, source };
    if (source?.note.hash !== previous?.hash || isRereading(change)) changes.push(change);
    else if (source && previous) rows.set(key, await restamp(context, room, previous, source));
  }
  for (const row of await recordChanges(context, room, changes)) rows.set(row.key, row);

  const current = new Map<string, Current>();
  for (const [key, source] of sources) {
    const row = rows.get(key);
    if (row) current.set(key, { row, source });
  }
  return { current, changes, problems };
}

function read(room: Room, file: string | undefined): NoteFile | Problem | undefined {
  const reading = file === undefined ? undefined : readNoteFile(room.dir, file);
  if (!reading || isProblem(reading)) return reading;
  return IgnoreRules.of(room.dir).skips(reading) ? skippedProblem(reading.file) : reading;
}

/** The same text in a file that was touched, copied or converted is no new version. */
async function restamp(
  context: MemoryContext,
  room: Room,
  row: MemoryRow,
  { file, stamp }: NoteFile,
): Promise<MemoryRow> {
  if (row.stamp === stamp && row.file === file) return row;
  await context.db.prisma.memory.update({ where: { id: row.id }, data: { file, stamp } });
  context.db.invalidate([rowsUnder(room, row.key)]);
  return { ...row, file, stamp };
}

/** The memories directly in a small top-level folder, as its files are now. */
export async function readFolder(
  context: MemoryContext,
  room: Room,
  folder: string,
): Promise<readonly MemoryRow[]> {
  const rows = await selectFolder(context, room, folder);
  if (isFresh(room, folder, rows)) return rows;

  const current = await withMemoryFiles(context, room, () => syncFolder(context, room, folder));
  return current.map(({ row }) => row);
}

/** The index's rows for a small top-level folder, whatever its files now hold. */
export function selectFolder(
  { db }: MemoryContext,
  room: Room,
  folder: string,
): Promise<readonly MemoryRow[]> {
  const source = rowsUnder(room, `${folder}/`);
  return db.cached([source], `rows of ${source}`, () =>
    selectMemories(db, Prisma.sql`room_id = ${room.id} AND folder = ${folder} ORDER BY key`),
  );
}

export function isFresh(room: Room, folder: string, rows: readonly MemoryRow[]): boolean {
  return (
    listFolder(room.dir, folder).files.size === rows.length &&
    rows.every(({ file, stamp }) => readStamp(room.dir, file) === stamp)
  );
}

/** Needs the room's lock. */
export async function syncFolder(
  context: MemoryContext,
  room: Room,
  folder: string,
): Promise<Current[]> {
  const { files } = listFolder(room.dir, folder);
  const indexed = await context.db.prisma.memory.findMany({
    where: { roomId: room.id, folder },
    select: { key: true },
  });
  const keys = new Set([...files.keys(), ...indexed.map(({ key }) => key)]);
  const targets = [...keys].map((key) => ({ key, file: files.get(key) }));
  return [...(await syncFiles(context, room, targets)).current.values()];
}
