import fs from "node:fs";
import path from "node:path";
import { formatBytes, LIMITS } from "@/lib/platform/config/limits";
import { errorCode, errorMessage, isMissing } from "@/lib/platform/errors/system-error";
import { stampOf } from "@/lib/platform/files/file-identity";
import { decodeText, type TextFormat } from "@/lib/platform/text/encoding";
import { type Note, parseNote } from "./note";

// Reads are synchronous throughout: for files of this size a trip to the thread pool costs more.

export interface NoteFile {
  /** The path in the room, with `/` between folders. */
  readonly file: string;
  readonly stamp: string;
  readonly modifiedAt: Date;
  readonly bytes: Buffer;
  readonly format: TextFormat;
  readonly note: Note;
}

/** Why a file is not a memory. */
export interface Problem {
  readonly file: string;
  readonly message: string;
  /** The room asked for it, so it is no fault. */
  readonly isSkipped?: true;
}

/** Room for the largest body in UTF-32, with its frontmatter. */
const MAX_FILE_BYTES = 5 * LIMITS.memoryBytes;
export const TOO_LARGE = `is larger than the limit of ${formatBytes(LIMITS.memoryBytes)}; split it`;
const { O_RDONLY, O_NOFOLLOW, O_NONBLOCK } = fs.constants;

/** Undefined where there is no such file. */
export function readNoteFile(roomDir: string, file: string): NoteFile | Problem | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = fs.openSync(path.join(roomDir, file), O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    const stats = fs.fstatSync(descriptor);
    if (!stats.isFile()) return undefined;
    if (stats.size > MAX_FILE_BYTES) return { file, message: TOO_LARGE };
    return toNoteFile(file, fs.readFileSync(descriptor), stats);
  } catch (error) {
    return isMissing(error) ? undefined : unreadable(file, error);
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

export function readStamp(roomDir: string, file: string): string | undefined {
  try {
    return stampOf(fs.lstatSync(path.join(roomDir, file)));
  } catch {
    return undefined;
  }
}

/** How long an editor may take to write a file that it has emptied, made or moved aside. */
const SAVE_MS = { emptied: 1000, made: 100, moved: 100 };

/** Indexing such a file would make its note, or its tasks, go and come back. */
export function isMidSave(
  roomDir: string,
  known: Pick<NoteFile, "file" | "stamp"> | undefined,
  reading: NoteFile | Problem | undefined,
): boolean {
  const isWithin = (ms: number, at: Date): boolean => Math.abs(Date.now() - at.getTime()) < ms;
  if (reading === undefined) {
    if (!known) return false;
    try {
      const folder = fs.statSync(path.dirname(path.join(roomDir, known.file)));
      return isWithin(SAVE_MS.moved, folder.mtime);
    } catch {
      return false;
    }
  }
  if (isProblem(reading) || reading.bytes.length > 0) return false;
  if (!known) return isWithin(SAVE_MS.made, reading.modifiedAt);
  return reading.stamp !== known.stamp && isWithin(SAVE_MS.emptied, reading.modifiedAt);
}

export function isProblem(reading: NoteFile | Problem): reading is Problem {
  return "message" in reading;
}

export function describeProblem({ file, message }: Problem): string {
  return `${file} is not indexed: it ${message}.`;
}

export function unreadable(file: string, error: unknown): Problem {
  return { file, message: `cannot be read (${errorCode(error) ?? errorMessage(error)})` };
}

function toNoteFile(file: string, bytes: Buffer, stats: fs.Stats): NoteFile | Problem {
  const decoded = decodeText(bytes);
  if (!decoded) return { file, message: "is not text; save it as UTF-8" };

  const note = parseNote(decoded.text);
  if (Buffer.byteLength(note.body) > LIMITS.memoryBytes) return { file, message: TOO_LARGE };
  const { format } = decoded;
  return { file, stamp: stampOf(stats), modifiedAt: stats.mtime, bytes, format, note };
}
