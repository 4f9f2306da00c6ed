import { HallError } from "@/lib/errors/hall-error";
import type { Room } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import { encodeText, withUnixLineEnds } from "@/lib/text/encoding";
import { composeFile } from "./compose-file";
import { splitFrontmatter } from "./frontmatter";
import { findKeyFault } from "./key";
import type { MemoryView } from "./memory";
import { withoutFinalNewline } from "./note";
import { presentMemory } from "./present-memory";
import { openSlots, saveFiles, type Slot } from "./save-files";
import { withMemoryFiles } from "./sync-files";

interface Options {
  readonly tags?: readonly string[];
}

/**
 * Reads, changes and writes one body under the room's lock, and gives the memory as it then is.
 * `revise` gets the body with a final newline, or undefined where there is no file. If it gives
 * back undefined or the same text, nothing is written.
 */
export async function reviseMemory(
  hall: Hall,
  room: Room,
  key: string,
  author: string,
  revise: (body: string | undefined) => string | undefined,
  { tags }: Options = {},
): Promise<MemoryView | undefined> {
  const fault = findKeyFault(key);
  if (fault) throw new HallError("invalid", `The key "${key}" ${fault}.`);

  const row = await withMemoryFiles(hall, room, async () => {
    const [slot] = await openSlots(hall, room, [{ key }]);
    const before = slot?.current?.row.body;
    const revised = revise(before && `${before}\n`);
    if (!slot || revised === undefined) return slot?.current?.row;

    const body = withoutFinalNewline(withUnixLineEnds(revised));
    if (body === before) return slot.current?.row;
    const bytes =
      (tags ? undefined : composeBareFile(slot, body)) ??
      composeFile(slot, { body, author, tags, isObject: false }, new Date());
    return (await saveFiles(hall, room, [{ ...slot, bytes, author }]))[0];
  });
  return row && presentMemory(room, row);
}

/** A person's file without frontmatter stays without, unless its body would pass for some. */
function composeBareFile({ current }: Slot, body: string): Buffer | undefined {
  if (!current || current.source.note.yaml !== undefined) return undefined;
  const text = `${body}\n`;
  return splitFrontmatter(text).body === text ? encodeText(text, current.source.format) : undefined;
}
