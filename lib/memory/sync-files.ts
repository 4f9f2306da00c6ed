import { existsSync } from "node:fs";
import { HallError } from "@/lib/errors/hall-error";
import type { Room } from "@/lib/rooms/find-room";
import { withRoomFiles } from "@/lib/rooms/room-lock";
import type { Hall } from "@/lib/runtime/hall";
import { KeyLocator } from "./key-locator";
import { type MemoryRow, rowsUnder, selectByKey } from "./memory-rows";
import { isProblem, type NoteFile, type Problem, readNoteFile } from "./note-file";
import { recordChanges } from "./record-changes";
import { undoUnfinishedBatch } from "./replace-files";
import type { MemoryChange } from "./revision";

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

/** The room's lock, with any batch that a crash cut short taken back first. */
export async function withMemoryFiles<T>(
  hall: Hall,
  room: Room,
  work: () => Promise<T>,
): Promise<T> {
  return withRoomFiles(hall, room, async () => {
    if (!existsSync(room.dir)) {
      throw new HallError("not_found", `The folder of room "${room.name}" is gone.`);
    }
    const undone = await undoUnfinishedBatch(room.dir);
    if (undone.length > 0) {
      hall.logger.warn(`${room.name}: took back an unfinished batch of ${undone.length} memories.`);
      const targets = undone.map((key) => ({ key }));
      await syncFiles(hall, room, targets);
    }
    return work();
  });
}

/** Reads the targets' files and indexes whatever differs. Needs the room's lock. */
export async function syncFiles(
  hall: Hall,
  room: Room,
  targets: readonly Target[],
  locator = new KeyLocator(room.dir),
): Promise<Synced> {
  const keys = targets.map(({ key }) => key);
  const known = await selectByKey(hall.db, room, keys);
  const rows = new Map<string, MemoryRow>(known.map((row) => [row.key, row]));
  const sources = new Map<string, NoteFile>();
  const changes: MemoryChange[] = [];
  const problems: Problem[] = [];

  for (const { key, file } of targets) {
    const reading = read(room, file) ?? read(room, locator.find(key));
    const source = reading && !isProblem(reading) ? reading : undefined;
    if (reading && isProblem(reading)) problems.push(reading);
    if (source) sources.set(key, source);

    const previous = rows.get(key);
    if (source?.note.hash !== previous?.hash) changes.push({ key, previous, source });
    else if (source && previous) rows.set(key, await restamp(hall, room, previous, source));
  }
  for (const row of await recordChanges(hall, room, changes)) rows.set(row.key, row);

  const current = new Map<string, Current>();
  for (const [key, source] of sources) {
    const row = rows.get(key);
    if (row) current.set(key, { row, source });
  }
  return { current, changes, problems };
}

function read(room: Room, file: string | undefined): NoteFile | Problem | undefined {
  return file === undefined ? undefined : readNoteFile(room.dir, file);
}

/** The same text in a file that was touched, copied or converted is no new version. */
async function restamp(
  hall: Hall,
  room: Room,
  row: MemoryRow,
  { file, stamp }: NoteFile,
): Promise<MemoryRow> {
  if (row.stamp === stamp && row.file === file) return row;
  await hall.db.prisma.memory.update({ where: { id: row.id }, data: { file, stamp } });
  hall.db.forget([rowsUnder(room, row.key)]);
  return { ...row, file, stamp };
}
