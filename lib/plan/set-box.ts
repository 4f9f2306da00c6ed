import type { NoteFile } from "@/lib/memory/note-file";
import { encodeCharacter, findCharacter } from "@/lib/text/encoding";
import { findTasks } from "./checklist";

/**
 * A file's bytes with one box set and every other byte as it was. Line ends and encodings move
 * offsets, but not how many brackets lie between a box and the end of the file.
 */
export function setBox(
  { bytes, format, note }: Pick<NoteFile, "bytes" | "format" | "note">,
  line: number,
  done: boolean,
): Buffer {
  const item = findTasks(note.body).find((candidate) => candidate.line === line);
  if (!item) return bytes;

  const rest = note.body.slice(item.offset);
  const locate = (bracket: string): number => {
    const count = rest.split(bracket).length - 1;
    return findCharacter(bytes, bracket, format).at(-count) ?? 0;
  };
  const mark = encodeCharacter(done ? "x" : " ", format);
  return Buffer.concat([
    bytes.subarray(0, locate("[") + mark.length),
    mark,
    bytes.subarray(locate("]")),
  ]);
}
