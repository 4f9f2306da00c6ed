import type { Room } from "@/lib/modules/rooms";
import { HallError } from "@/lib/platform/errors/hall-error";
import { encodeText, withUnixLineEnds } from "@/lib/platform/text/encoding";
import { splitFrontmatter, withoutFinalNewline } from "./format/note";
import { findKeyFault, keyOfFile } from "./key";
import type { MemoryView } from "./memory";
import type { MemoryItem } from "./operations";
import { memoryNotFound } from "./read-memories";
import type { MemoryContext } from "./service";
import { type MemoryRow, presentMemory, toBody } from "./store/memory-rows";
import { recordChanges } from "./store/record-changes";
import { removeFile } from "./store/replace-files";
import {
  composeFile,
  type Destination,
  explainingStorageErrors,
  openDestinations,
  saveFiles,
} from "./store/save-files";
import { syncFiles, withMemoryFiles } from "./store/sync-files";

export async function writeMemories(
  context: MemoryContext,
  room: Room,
  items: readonly MemoryItem[],
): Promise<MemoryView[]> {
  refuseRepeatedKeys(items);
  const rows = await withMemoryFiles(context, room, async () => {
    const destinations = await openDestinations(context, room, items);
    const now = new Date();
    const saves = destinations.map((destination) => {
      checkBase(destination, destination.current?.row);
      const content = {
        ...toBody(destination.value),
        author: destination.created_by,
        tags: destination.tags,
      };
      return {
        ...destination,
        author: destination.created_by,
        bytes: composeFile(destination, content, now),
      };
    });
    return saveFiles(context, room, saves);
  });
  return rows.map((row) => ({ ...warnOfExtension(row), ...presentMemory(room, row) }));
}

/** Such a key is legal, but was more likely meant for the note whose file has that name. */
function warnOfExtension({ key, file, version }: MemoryRow): { warning: string } | undefined {
  const meant = keyOfFile(key);
  if (meant === undefined || version > 1) return undefined;
  return {
    warning: `A key is the path without ".md", so this made ${file}. If you meant "${meant}", remove this one and write that.`,
  };
}

function refuseRepeatedKeys(items: readonly MemoryItem[]): void {
  const keys = items.map(({ key }) => key);
  const key = keys.find((candidate, index) => keys.indexOf(candidate) !== index);
  if (key === undefined) return;
  const detail = `The key "${key}" is in the batch twice. Send one value for each key.`;
  throw new HallError("invalid", detail, { key });
}

interface Options {
  readonly tags?: readonly string[];
}

/**
 * Reads, changes and writes one body under the room's lock, and gives the memory as it then is.
 * `revise` gets the body with a final newline, or undefined where there is no file. If it gives
 * back undefined or the same text, nothing is written.
 */
export async function reviseMemory(
  context: MemoryContext,
  room: Room,
  key: string,
  author: string,
  revise: (body: string | undefined) => string | undefined,
  { tags }: Options = {},
): Promise<MemoryView | undefined> {
  const fault = findKeyFault(key);
  if (fault) throw new HallError("invalid", `The key "${key}" ${fault}.`);

  const row = await withMemoryFiles(context, room, async () => {
    const [destination] = await openDestinations(context, room, [{ key }]);
    const before = destination?.current?.row.body;
    const revised = revise(before && `${before}\n`);
    if (!destination || revised === undefined) return destination?.current?.row;

    const body = withoutFinalNewline(withUnixLineEnds(revised));
    if (body === before) return destination.current?.row;
    const bytes = composeRevision(destination, body, author, tags);
    return (await saveFiles(context, room, [{ ...destination, bytes, author }]))[0];
  });
  return row && presentMemory(room, row);
}

/** A file's bytes with another body, which is given without its final newline. */
export function composeRevision(
  destination: Destination,
  body: string,
  author: string,
  tags?: readonly string[],
): Buffer {
  return (
    (tags ? undefined : composeBareFile(destination, body)) ??
    composeFile(destination, { body, author, tags, isObject: false }, new Date())
  );
}

/** A person's file without frontmatter stays without, unless its body would pass for some. */
function composeBareFile({ current }: Destination, body: string): Buffer | undefined {
  if (!current || current.source.note.yaml !== undefined) return undefined;
  const text = `${body}\n`;
  return splitFrontmatter(text).body === text ? encodeText(text, current.source.format) : undefined;
}

export async function deleteMemory(
  context: MemoryContext,
  room: Room,
  base: Base,
  author: string,
): Promise<void> {
  const { key } = base;
  await withMemoryFiles(context, room, async () => {
    const { current, problems } = await syncFiles(context, room, [{ key }]);
    const row = current.get(key)?.row;
    if (!row) throw memoryNotFound(room, key, problems[0]);
    checkBase(base, row);

    await explainingStorageErrors(room, removeFile(room.dir, row.file));
    await recordChanges(context, room, [{ key, previous: row, author }]);
  });
}

/** What a writer last read. */
export interface Base {
  readonly key: string;
  readonly base_version?: number | null;
  readonly base_hash?: string | null;
}

function checkBase({ key, base_version, base_hash }: Base, row: MemoryRow | undefined): void {
  const version = row?.version ?? 0;
  const hash = row?.hash ?? "";
  if ((base_version ?? version) === version && (base_hash ?? hash) === hash) return;

  const detail = row
    ? `"${key}" has changed since it was read: it is at version ${version}, by ${row.updatedBy}. Read it again, merge, and retry.`
    : `"${key}" does not exist now. To create it, write it without a base.`;
  throw new HallError("conflict", detail, {
    code: "stale_version",
    key,
    current_version: version,
    current_hash: row?.hash ?? null,
  });
}
