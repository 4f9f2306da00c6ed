import type { Room } from "@/lib/modules/rooms";
import { LIMITS } from "@/lib/platform/config/limits";
import type { Database } from "@/lib/platform/db/database";
import { type Memory, type MemoryVersion, Prisma } from "@/lib/platform/db/generated/client";
import { asJson } from "@/lib/platform/db/steps";
import { filtersFor } from "../format/note";
import type { NoteFile } from "../format/note-file";
import { namesOf } from "../format/links";
import type { MemorySummary, MemoryView } from "../memory";

/** Without what only the database gives it, so that a write need not read its row back. */
export type MemoryRow = Omit<Memory, "serial" | "isEmbedded">;

/** What a memory and a past version of it both have. */
export type Shown = Omit<MemoryVersion, "serial" | "deletedBy" | "deletedAt"> &
  Partial<Pick<Memory, "warning" | "supersededBy">>;

/** Without `isEmbedded`, which changes behind the back of a cached read. */
type SelectedRow = Omit<Memory, "isEmbedded">;

const COLUMNS = Prisma.raw(`
  id, serial, room_id AS "roomId", key, folder, file, stamp, hash, title, header, body,
  is_object AS "isObject", tags, tag_filters AS "tagFilters", names, replaced_by AS "replacedBy",
  replaces, has_status AS "hasStatus", superseded_by AS "supersededBy", remark, warning, version,
  created_by AS "createdBy", updated_by AS "updatedBy", created_at AS "createdAt",
  updated_at AS "updatedAt", term_count AS "termCount"`);

const REVISED = Prisma.raw(`
  folder, file, stamp, hash, title, header, body, is_object, tags, tag_filters, names, replaced_by,
  replaces, has_status, superseded_by, remark, warning, version, created_by, updated_by,
  created_at, updated_at, term_count, is_embedded`);

type Reading = Pick<
  MemoryRow,
  | "file"
  | "stamp"
  | "hash"
  | "title"
  | "header"
  | "body"
  | "isObject"
  | "tags"
  | "tagFilters"
  | "names"
  | "replacedBy"
  | "replaces"
  | "hasStatus"
  | "warning"
>;

/** The part of a row that its file alone decides. */
export function readingOf(key: string, source: NoteFile): Reading {
  const { note, file, stamp } = source;
  return {
    file,
    stamp,
    hash: note.hash,
    title: note.title ?? null,
    header: note.header,
    body: note.body.toWellFormed(),
    isObject: note.isObject,
    tags: [...note.tags],
    tagFilters: filtersFor([...note.tags, ...note.otherTags]),
    names: namesOf(key, note.title, note.aliases),
    replacedBy: note.replacedBy ?? null,
    replaces: [...note.replaces],
    hasStatus: note.replacedBy !== undefined || note.replaces.length > 0,
    warning: warningOf(source),
  };
}

function warningOf({ file, note }: NoteFile): string | null {
  if (note.hasConflict) {
    return `${file} has the markers of a merge conflict. Keep what is right between <<<<<<< and >>>>>>>, and remove them.`;
  }
  if (!note.fault) return null;
  return `The frontmatter of ${file} is not valid YAML: ${note.fault.toWellFormed()}. The file is indexed by its text.`;
}

/** `clauses` is all that follows `WHERE`. */
export function selectMemories(db: Database, clauses: Prisma.Sql): Promise<SelectedRow[]> {
  return db.query<SelectedRow>(Prisma.sql`SELECT ${COLUMNS} FROM memories WHERE ${clauses}`);
}

export function selectByKey(
  db: Database,
  room: Room,
  keys: readonly string[],
): Promise<SelectedRow[]> {
  // A list is planned anew every time, and one value is not.
  const wanted = keys.length === 1 ? Prisma.sql`${keys[0]}` : Prisma.sql`ANY (${keys})`;
  return selectMemories(db, Prisma.sql`room_id = ${room.id} AND key = ${wanted}`);
}

/** Adds or replaces rows, puts them in the embedding queue, and returns each `serial` and `key`. */
export function upsertMemories(rows: readonly MemoryRow[]): Prisma.Sql {
  return Prisma.sql`
    INSERT INTO memories (id, room_id, key, ${REVISED})
    SELECT *, false FROM json_to_recordset(${asJson(rows)}) AS given(
      id uuid, "roomId" uuid, key text, folder text, file text, stamp text, hash text, title text,
      header text, body text, "isObject" boolean, tags text[], "tagFilters" text[], names text[],
      "replacedBy" text, replaces text[], "hasStatus" boolean, "supersededBy" text, remark text,
      warning text, version int, "createdBy" text, "updatedBy" text, "createdAt" timestamptz,
      "updatedAt" timestamptz, "termCount" int
    )
    ON CONFLICT (room_id, key) DO UPDATE SET (${REVISED}) = (SELECT ${REVISED} FROM (SELECT excluded.*) AS new)
    RETURNING serial, key`;
}

/**
 * For `db.cached`: the rows under a key's top-level folder, whose readers need not read again
 * after a write elsewhere, or when a vector arrives.
 */
export function rowsUnder(room: Room, key: string): string {
  return `memories:${room.id}/${key.slice(0, key.indexOf("/") + 1)}`;
}

export function presentSummary(room: Room, row: Omit<Shown, "body">): MemorySummary {
  return {
    id: row.id,
    room_name: room.name,
    key: row.key,
    title: row.title,
    content_hash: row.hash,
    created_by: row.createdBy,
    updated_by: row.updatedBy,
    version: row.version,
    tags: row.tags,
    created_at: row.createdAt.toISOString(),
    updated_at: row.updatedAt.toISOString(),
    file_path: `rooms/${room.name}/${row.file}`,
    ...(row.warning ? { warning: row.warning } : {}),
    ...(typeof row.supersededBy === "string" ? { superseded: true } : {}),
    ...(row.supersededBy ? { superseded_by: row.supersededBy } : {}),
  };
}

export function presentMemory(room: Room, row: Shown): MemoryView {
  return { ...presentSummary(room, row), value: toValue(row), content_text: row.body };
}

type JsonObject = Record<string, unknown>;

/** `{text}` is how text comes back, so it goes in as text too. */
export function toBody(value: string | JsonObject): { body: string; isObject: boolean } {
  if (typeof value === "string") return { body: value, isObject: false };
  if (typeof value.text === "string" && Object.keys(value).length === 1) return toBody(value.text);

  const indented = JSON.stringify(value, null, 2);
  const fits = Buffer.byteLength(indented) <= LIMITS.memoryBytes;
  return { body: fits ? indented : JSON.stringify(value), isObject: true };
}

/** An object whose JSON was broken by hand reads as text. */
function toValue({ body, isObject }: { body: string; isObject: boolean }): JsonObject {
  if (!isObject || !body.trimStart().startsWith("{")) return { text: body };
  try {
    return JSON.parse(body) as JsonObject;
  } catch {
    return { text: body };
  }
}
