import type { Room } from "@/lib/modules/rooms";
import { HallError } from "@/lib/platform/errors/hall-error";
import { mapInTurns } from "@/lib/platform/turns";
import { withUnixLineEnds } from "@/lib/platform/text/encoding";
import { quote } from "@/lib/platform/text/format";
import {
  changeHeader,
  overlayHeader,
  type Parts,
  readHeader,
  spellingsOf,
  splitFrontmatter,
} from "./format/frontmatter";
import { tagsOf, withoutFinalNewline } from "./format/note";
import { REPLACED_BY_FIELDS } from "./format/status";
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
  type Content,
  type Destination,
  encodeFile,
  explainingStorageErrors,
  openDestinations,
  type Save,
  saveFiles,
} from "./store/save-files";
import { syncFiles, withMemoryFiles } from "./store/sync-files";

export async function writeMemories(
  context: MemoryContext,
  room: Room,
  items: readonly MemoryItem[],
  remark?: string,
): Promise<MemoryView[]> {
  const retired = items.flatMap(({ key: successor, created_by: author, supersedes }) =>
    [...new Set(supersedes)].map((key) => ({ key, successor, author })),
  );
  refuseRepeatedKeys(items, retired);

  return withMemoryFiles(context, room, async () => {
    const now = new Date();
    const written = await mapInTurns(await openDestinations(context, room, items), (item) => {
      checkBase(item, item.current?.row);
      const content = contentOf(item);
      const isUnread = replacesUnread(context, item, content);
      const bytes = composeFile(item, content, now);
      return { ...item, author: item.created_by, isUnread, remark, bytes };
    });
    const marked = await markAsSuperseded(context, room, retired, now);

    const rows = await saveFiles(context, room, [...marked, ...written]);
    return rows.slice(marked.length).map((row, index) => {
      const warnings = [row.warning, warnOfExtension(row), warnOfUnread(written[index])];
      return presentMemory(room, { ...row, warning: warnings.filter(Boolean).join(" ") });
    });
  });
}

/** Frontmatter at the top of the text goes into the file's own, so that it has one header. */
function contentOf(item: MemoryItem & Destination): Content {
  const { body, isObject } = toBody(item.value);
  const content = { body, isObject, author: item.created_by, tags: item.tags };
  const given = splitFrontmatter(withUnixLineEnds(body).replace(/^\uFEFF/, ""));
  const revives = Boolean(item.supersedes?.length && item.current?.row.replacedBy);
  if (given.header === "" && !revives) return content;

  const own = readHeader(item.current?.source.note.header ?? "");
  const header = overlayHeader(revives ? withSuccessor(own, undefined) : own, given);
  if (given.header === "") return { ...content, header };
  return {
    ...content,
    header,
    body: withoutFinalNewline(given.body),
    isObject: given.fields.get("value_type") === "json",
    tags: item.tags && [...tagsOf(given.fields), ...item.tags],
  };
}

function replacesUnread(
  { memory }: MemoryContext,
  { current, base_hash, base_version }: MemoryItem & Destination,
  { author, body }: Content,
): boolean {
  if (!current || (base_hash ?? base_version ?? undefined) !== undefined) return false;

  const { updatedBy, hash, body: old } = current.row;
  const keepsOld = `\n${body}\n`.includes(`\n${old}\n`) || old === "";
  return updatedBy !== author && !keepsOld && !memory.hasRead(author, hash);
}

function warnOfUnread(save: Save | undefined): string | undefined {
  if (!save?.isUnread || !save.current) return undefined;

  const { key, version, updatedBy } = save.current.row;
  return `This replaced version ${version} by ${updatedBy}, which you had not read. To bring it back: mycelium memory restore ${quote(key)} --version ${version}`;
}

export interface Retirement {
  readonly key: string;
  readonly successor: string;
  readonly author: string;
}

/** The mark is in the old note's file, where a person sees it and an export takes it along. */
async function markAsSuperseded(
  context: MemoryContext,
  room: Room,
  retired: readonly Retirement[],
  now: Date,
): Promise<Save[]> {
  if (retired.length === 0) return [];

  const saves: Save[] = [];
  for (const old of await openDestinations(context, room, retired)) {
    if (!old.current) throw await memoryNotFound(context, room, old.key);
    const { row, source } = old.current;
    if (row.replacedBy === old.successor) continue;

    const header = withSuccessor(readHeader(source.note.header), old.successor);
    const content = { body: row.body, isObject: row.isObject, author: old.author, header };
    const remark = `superseded by ${old.successor}`;
    saves.push({ ...old, remark, bytes: composeFile(old, content, now) });
  }
  return saves;
}

/** Marks one note, where there is nothing to write for its successor. */
export async function supersedeMemory(
  context: MemoryContext,
  room: Room,
  retirement: Retirement,
): Promise<void> {
  await withMemoryFiles(context, room, async () =>
    saveFiles(context, room, await markAsSuperseded(context, room, [retirement], new Date())),
  );
}

function withSuccessor(header: Parts, successor: string | undefined): Parts {
  const earlier = spellingsOf(header.fields, ...REPLACED_BY_FIELDS).map((name) => [
    name,
    undefined,
  ]);
  const changes = { ...Object.fromEntries(earlier), superseded_by: successor };
  return readHeader(changeHeader(header, changes));
}

/** Such a key is legal, but was more likely meant for the note whose file has that name. */
function warnOfExtension({ key, file, version }: MemoryRow): string | undefined {
  const meant = keyOfFile(key);
  if (meant === undefined || version > 1) return undefined;
  return `A key is the path without ".md", so this made ${file}. If you meant "${meant}", remove this one and write that.`;
}

function refuseRepeatedKeys(items: readonly MemoryItem[], retired: readonly Retirement[]): void {
  const own = retired.find(({ key, successor }) => key === successor);
  if (own) throw new HallError("invalid", `"${own.key}" cannot supersede itself.`);

  const keys = [...items, ...retired].map(({ key }) => key);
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
  if (!current || current.source.note.header !== "") return undefined;
  const text = `${body}\n`;
  return splitFrontmatter(text).body === text ? encodeFile({ current }, text) : undefined;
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
    if (!row) throw await memoryNotFound(context, room, key, problems[0]);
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

export function checkBase(
  { key, base_version, base_hash }: Base,
  row: MemoryRow | undefined,
): void {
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
