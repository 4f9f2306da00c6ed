import { HallError } from "@/lib/errors/hall-error";
import { errorCode } from "@/lib/errors/system-error";
import type { Room } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import { KeyLocator } from "./key-locator";
import type { MemoryRow } from "./memory-rows";
import { isProblem, readNoteFile, TOO_LARGE } from "./note-file";
import { recordChanges } from "./record-changes";
import { replaceFiles } from "./replace-files";
import type { MemoryChange } from "./revision";
import { type Current, syncFiles } from "./sync-files";

/** A key that may be written, with what it holds now. */
export interface Slot {
  readonly key: string;
  readonly file: string;
  readonly current?: Current;
}

export interface Save extends Slot {
  readonly bytes: Buffer;
  readonly author: string;
}

const ADVICE_BY_CODE = new Map([
  ["ENOSPC", "The disk is full; free some space."],
  ["EDQUOT", "The disk quota is used up; free some space."],
  ["EACCES", "Let the server's user write to the room's folder."],
  ["EPERM", "Let the server's user write to the room's folder."],
  ["EROFS", "The room is on a read-only file system."],
  ["EBUSY", "Another program has the file open; close it."],
  ["ENAMETOOLONG", "Choose a shorter key."],
  ["ENOENT", "Its folder was moved meanwhile; try again."],
]);

/** Checks that keys can be written, and indexes any edit by hand first. Needs the room's lock. */
export async function openSlots<Item extends { readonly key: string }>(
  hall: Hall,
  room: Room,
  items: readonly Item[],
): Promise<(Item & Slot)[]> {
  const locator = new KeyLocator(room.dir);
  const placed = items.map((item) => ({ ...item, file: locator.reserve(item.key) }));
  const { current, problems } = await syncFiles(hall, room, placed, locator);

  const [problem] = problems;
  if (problem) {
    const detail = `${problem.file} exists and ${problem.message}. Nothing was written over it.`;
    throw new HallError("conflict", detail, { code: "unreadable_file" });
  }
  return placed.map((slot) => ({ ...slot, current: current.get(slot.key) }));
}

/** Writes the files and indexes them, all or none. Needs the room's lock. */
export async function saveFiles(
  hall: Hall,
  room: Room,
  saves: readonly Save[],
): Promise<MemoryRow[]> {
  const replacements = saves.map((save) => ({ ...save, before: save.current?.source.bytes }));
  const record = (): Promise<MemoryRow[]> =>
    recordChanges(
      hall,
      room,
      saves.map((save) => readBack(room, save)),
    );
  return explainingStorageErrors(room, replaceFiles(room.dir, replacements, record));
}

export async function explainingStorageErrors<T>(room: Room, writing: Promise<T>): Promise<T> {
  try {
    return await writing;
  } catch (error) {
    const code = errorCode(error) ?? "";
    const advice = ADVICE_BY_CODE.get(code);
    if (!advice) throw error;
    throw new HallError("storage", `A file in "${room.name}" was not changed (${code}). ${advice}`);
  }
}

/** The index is only ever made from the disk, so a write reads as it will after a rebuild. */
function readBack(room: Room, { key, file, current, author }: Save): MemoryChange {
  const source = readNoteFile(room.dir, file);
  if (source === undefined) {
    throw new HallError("conflict", `${file} was removed as it was written. Try again.`);
  }
  if (isProblem(source)) {
    const kind = source.message === TOO_LARGE ? "too_large" : "invalid";
    throw new HallError(kind, `With this change, ${file} ${source.message}. Nothing was written.`);
  }
  return { key, previous: current?.row, source, author };
}
