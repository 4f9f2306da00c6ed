import type { Room } from "@/lib/modules/rooms";
import { HallError } from "@/lib/platform/errors/hall-error";
import { errorCode } from "@/lib/platform/errors/system-error";
import { mapInTurns } from "@/lib/platform/turns";
import { DEFAULT_FORMAT, encodeText, withUnixLineEnds } from "@/lib/platform/text/encoding";
import { type Parts, readHeader, splitFrontmatter } from "../format/frontmatter";
import { textOf } from "../format/note";
import { isProblem, readNoteFile, TOO_LARGE } from "../format/note-file";
import { stampHeader } from "../format/stamp-header";
import type { MemoryContext } from "../service";
import { KeyLocator } from "./key-locator";
import type { MemoryRow } from "./memory-rows";
import { findTombstones } from "./past-versions";
import { type Commit, type MemoryChange, prepareChanges } from "./record-changes";
import { replaceFiles } from "./replace-files";
import { type Current, syncFiles } from "./sync-files";

/** A key that may be written, with what it holds now. */
export interface Destination {
  readonly key: string;
  readonly file: string;
  readonly current?: Current;
  /** Where it holds nothing: the version at which its last note was deleted. */
  readonly lastVersion?: number;
}

export interface Save extends Destination, Pick<MemoryChange, "remark" | "isUnread" | "movedFrom"> {
  readonly bytes: Buffer;
  readonly author: string;
}

const USUAL_HEADER_BYTES = 2048;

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
export async function openDestinations<Item extends { readonly key: string }>(
  context: MemoryContext,
  room: Room,
  items: readonly Item[],
): Promise<(Item & Destination)[]> {
  const locator = new KeyLocator(room.dir);
  const placed = items.map((item) => ({ ...item, file: locator.reserve(item.key) }));
  const { current, problems } = await syncFiles(context, room, placed, locator);

  const [problem] = problems;
  if (problem) {
    const detail = `${problem.file} exists and ${problem.message}. Nothing was written over it.`;
    throw new HallError("conflict", detail, { code: "unreadable_file" });
  }
  const free = placed.filter(({ key }) => !current.has(key)).map(({ key }) => key);
  const tombstones = await findTombstones(context.db, room, free);
  return placed.map((destination) => ({
    ...destination,
    current: current.get(destination.key),
    lastVersion: tombstones.get(destination.key)?.version,
  }));
}

/** Writes the files and indexes them, all or none. Needs the room's lock. */
export async function saveFiles(
  context: MemoryContext,
  room: Room,
  saves: readonly Save[],
): Promise<MemoryRow[]> {
  const replacements = saves.map((save) => ({ ...save, before: save.current?.source.bytes }));
  const prepare = async (): Promise<Commit> => {
    const changes = await mapInTurns(saves, (save) => [...leftBehind(save), readBack(room, save)]);
    return prepareChanges(context, room, changes.flat());
  };
  const replacing = replaceFiles(room.dir, replacements, prepare);
  // For its effect: YAML that is parsed while the disk flushes is known when the file is read back.
  splitFrontmatter(saves[0]?.bytes.toString("utf8", 0, USUAL_HEADER_BYTES) ?? "");
  const rows = await explainingStorageErrors(room, replacing);
  context.memory.followerOf(room)?.noteWritten(rows);
  return rows;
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

function leftBehind({ key, movedFrom, author }: Save): MemoryChange[] {
  return movedFrom ? [{ key: movedFrom.key, previous: movedFrom, author, movedTo: key }] : [];
}

/** The index is only ever made from the disk, so a write reads as it will after a rebuild. */
function readBack(room: Room, save: Save): MemoryChange {
  const { key, file, current, author, remark, lastVersion, isUnread, movedFrom } = save;
  const source = readNoteFile(room.dir, file);
  if (source === undefined) {
    throw new HallError("conflict", `${file} was removed as it was written. Try again.`);
  }
  if (isProblem(source)) {
    const kind = source.message === TOO_LARGE ? "too_large" : "invalid";
    throw new HallError(kind, `With this change, ${file} ${source.message}. Nothing was written.`);
  }
  return { key, previous: current?.row, source, author, remark, lastVersion, isUnread, movedFrom };
}

export interface Content {
  /** Without the final newline, which every file gets. */
  readonly body: string;
  readonly author: string;
  readonly isObject: boolean;
  /** Absent to keep the file's own. */
  readonly tags?: readonly string[] | null;
  /** The frontmatter to start from, in place of the file's own. */
  readonly header?: Parts;
  readonly createdBy?: string;
  /** The key that `header` was written under. */
  readonly formerKey?: string;
}

/** The next version's bytes, in the file's own encoding and with its other frontmatter. */
export function composeFile(destination: Destination, content: Content, now: Date): Buffer {
  const { key, current, lastVersion = 0 } = destination;
  const { body, author, isObject, tags } = content;
  const own = readHeader(current?.source.note.header ?? "");
  const parts = content.header ?? own;
  const creator = own.fields.get("created_by");
  const keepsCreator = creator && String(creator) === String(parts.fields.get("created_by"));
  const header = stampHeader(parts, {
    key,
    formerKey: content.formerKey,
    version: (current?.row.version ?? lastVersion) + 1,
    createdBy: keepsCreator ? undefined : (content.createdBy ?? current?.row.createdBy ?? author),
    createdAt: current?.row.createdAt ?? now,
    author,
    now,
    isObject,
    tags,
  });
  return encodeFile(destination, textOf({ header, body: withUnixLineEnds(body) }));
}

export function encodeFile({ current }: Pick<Destination, "current">, text: string): Buffer {
  return encodeText(text, current?.source.format ?? DEFAULT_FORMAT);
}
