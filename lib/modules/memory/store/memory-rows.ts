import type { Room } from "@/lib/modules/rooms";
import { LIMITS } from "@/lib/platform/config/limits";
import type { Database } from "@/lib/platform/db/database";
import { type Memory, Prisma } from "@/lib/platform/db/generated/client";
import { asJson } from "@/lib/platform/db/steps";
import type { MemorySummary, MemoryView } from "../memory";

/** Without what only the database gives it, so that a write need not read its row back. */
export type MemoryRow = Omit<Memory, "serial" | "isEmbedded">;

const COLUMNS = Prisma.raw(`
  id, serial, room_id AS "roomId", key, folder, file, stamp, hash, title, body,
  is_object AS "isObject", tags, warning, version, created_by AS "createdBy",
  updated_by AS "updatedBy", created_at AS "createdAt", updated_at AS "updatedAt",
  term_count AS "termCount", is_embedded AS "isEmbedded"`);

const REVISED = Prisma.raw(`
  file, stamp, hash, title, body, is_object, tags, warning, version, created_by, updated_by,
  created_at, updated_at, term_count, is_embedded`);

/** `clauses` is all that follows `WHERE`. */
export function selectMemories(db: Database, clauses: Prisma.Sql): Promise<Memory[]> {
  return db.query<Memory>(Prisma.sql`SELECT ${COLUMNS} FROM memories WHERE ${clauses}`);
}

export function selectByKey(db: Database, room: Room, keys: readonly string[]): Promise<Memory[]> {
  // A list is planned anew every time, and one value is not.
  const wanted = keys.length === 1 ? Prisma.sql`${keys[0]}` : Prisma.sql`ANY (${keys})`;
  return selectMemories(db, Prisma.sql`room_id = ${room.id} AND key = ${wanted}`);
}

/** Adds or replaces rows, puts them in the embedding queue, and returns each `serial` and `key`. */
export function upsertMemories(rows: readonly MemoryRow[]): Prisma.Sql {
  return Prisma.sql`
    INSERT INTO memories (id, room_id, key, folder, ${REVISED})
    SELECT *, false FROM json_to_recordset(${asJson(rows)}) AS given(
      id uuid, "roomId" uuid, key text, folder text, file text, stamp text, hash text, title text,
      body text, "isObject" boolean, tags text[], warning text, version int, "createdBy" text,
      "updatedBy" text, "createdAt" timestamptz, "updatedAt" timestamptz, "termCount" int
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

export function presentSummary(room: Room, row: Omit<MemoryRow, "body">): MemorySummary {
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
  };
}

export function presentMemory(room: Room, row: MemoryRow): MemoryView {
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
