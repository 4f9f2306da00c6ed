import { createTwoFilesPatch, FILE_HEADERS_ONLY, formatPatch } from "diff";
import type { Room } from "@/lib/modules/rooms";
import { Prisma } from "@/lib/platform/db/generated/client";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { OutputOf, ParsedInputOf } from "@/lib/platform/operations/define";
import { excerpt } from "@/lib/platform/text/format";
import { textOf } from "../format/note";
import { contentHeader } from "../format/stamp-header";
import { keyOfFile } from "../key";
import type { MemoryView } from "../memory";
import { findMemory, memoryNotFound } from "../read-memories";
import type { MemoryContext } from "../service";
import { presentMemory, selectByKey, type Shown } from "../store/memory-rows";
import type { DeletedMemory, diffMemory, HistoryEntry, listMemoryHistory } from "./operations";

/** Comparing two long texts that have little in common would hold up the server. */
const DIFF_LIMIT_MS = 100;

interface Page {
  readonly limit: number;
  readonly offset: number;
}

interface EntryRow extends Omit<HistoryEntry, "at" | "deleted" | "remark"> {
  readonly at: Date;
  readonly isDeletion: boolean;
  readonly remark: string | null;
}

export async function readHistory(
  context: MemoryContext,
  room: Room,
  asked: Omit<ParsedInputOf<typeof listMemoryHistory>, "room">,
): Promise<OutputOf<typeof listMemoryHistory>> {
  const current = await findMemory(context, room, asked.key);
  const key = current?.key ?? asked.key;
  const where = Prisma.sql`room_id = ${room.id}::uuid AND key = ${key}`;
  const entries = Prisma.sql`
    SELECT version, updated_by AS by, updated_at AS at, false AS "isDeletion", remark, body,
      NULL::bigint AS serial
    FROM memories WHERE ${where}
    UNION ALL
    SELECT version, updated_by, updated_at, false, remark, body, serial
    FROM memory_versions WHERE ${where}
    UNION ALL
    SELECT version, deleted_by, deleted_at, true, NULL, '', serial
    FROM memory_versions WHERE ${where} AND deleted_at IS NOT NULL`;

  const [{ total = 0 } = {}] = await context.db.query<{ total: number }>(
    Prisma.sql`SELECT count(*)::int AS total FROM (${entries}) AS entries`,
  );
  if (total === 0) throw await memoryNotFound(context, room, key);

  const rows = await context.db.query<EntryRow>(Prisma.sql`
    SELECT version, by, at, "isDeletion", remark, octet_length(body) AS bytes,
      substr(body, 1, 200) AS excerpt
    FROM (${entries}) AS entries
    ORDER BY version DESC, serial DESC NULLS FIRST, "isDeletion" DESC
    LIMIT ${asked.limit} OFFSET ${asked.offset}`);
  return { key, entries: rows.map(toEntry), total, current_version: current?.version ?? null };
}

function toEntry({ at, isDeletion, remark, ...row }: EntryRow): HistoryEntry {
  return {
    ...row,
    at: at.toISOString(),
    excerpt: excerpt(row.excerpt),
    ...(isDeletion ? { deleted: true } : {}),
    ...(remark ? { remark } : {}),
  };
}

export async function readVersion(
  context: MemoryContext,
  room: Room,
  key: string,
  version: number,
): Promise<MemoryView> {
  const current = await findMemory(context, room, key);
  if (current?.version === version) return current;
  const past = await requireVersion(context, room, current?.key ?? key, version);
  const supersededBy = current?.superseded && (current.superseded_by ?? "");
  return presentMemory(room, { ...past, supersededBy });
}

/** The newest version that is kept, or the newest before `before`. The index must be up to date. */
export async function findLatest(
  { db }: MemoryContext,
  room: Room,
  key: string,
  before?: number,
): Promise<Shown | undefined> {
  const [current] = await selectByKey(db, room, [key]);
  if (current && current.version < (before ?? Infinity)) return current;

  const past = await db.prisma.memoryVersion.findFirst({
    where: { roomId: room.id, key, version: { lt: before } },
    orderBy: [{ version: "desc" }, { serial: "desc" }],
  });
  return past ?? undefined;
}

export async function requireVersion(
  context: MemoryContext,
  room: Room,
  key: string,
  version: number | undefined,
): Promise<Shown> {
  const found = await findLatest(context, room, key, version && version + 1);
  if (found && found.version === (version ?? found.version)) return found;

  const latest = await findLatest(context, room, key);
  if (!latest) throw await memoryNotFound(context, room, key);
  throw new HallError(
    "not_found",
    `"${key}" has no version ${version}. Its latest is ${latest.version}, and its history lists those that are kept.`,
    { code: "version_not_found" },
  );
}

export async function compareVersions(
  context: MemoryContext,
  room: Room,
  asked: Omit<ParsedInputOf<typeof diffMemory>, "room">,
): Promise<OutputOf<typeof diffMemory>> {
  const key = (await findMemory(context, room, asked.key))?.key ?? asked.key;
  const to = await requireVersion(context, room, key, asked.to);
  const from = await (asked.from === undefined
    ? findLatest(context, room, key, to.version)
    : requireVersion(context, room, key, asked.from));

  return { from: from?.version ?? null, to: to.version, patch: toPatch(from, to) };
}

function toPatch(from: Shown | undefined, to: Shown): string {
  const [before = "", after = ""] = [from, to].map(
    (row) =>
      row &&
      textOf({
        header: contentHeader(row.header ?? "", keyOfFile(row.file) ?? row.key),
        body: row.body,
      }),
  );
  if (before === after) return "";

  const oldFileName = from ? `version ${from.version} by ${from.updatedBy}` : "nothing";
  const newFileName = `version ${to.version} by ${to.updatedBy}`;
  const options = { timeout: DIFF_LIMIT_MS, context: 3, headerOptions: FILE_HEADERS_ONLY };
  const patch = createTwoFilesPatch(
    oldFileName,
    newFileName,
    before,
    after,
    undefined,
    undefined,
    options,
  );
  if (patch !== undefined) return patch;

  const [removed = [], added = []] = [before, after].map((text) => text.split("\n").slice(0, -1));
  const lines = [...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`)];
  const hunk = {
    oldStart: 1,
    oldLines: removed.length,
    newStart: 1,
    newLines: added.length,
    lines,
  };
  const headers = { oldFileName, newFileName, oldHeader: undefined, newHeader: undefined };
  return formatPatch({ ...headers, hunks: [hunk] }, FILE_HEADERS_ONLY);
}

export async function findDeleted(
  context: MemoryContext,
  room: Room,
  { limit, offset }: Page,
): Promise<DeletedMemory[]> {
  await context.memory.awaitFirstScan(room);
  const rows = await context.db.query<Omit<DeletedMemory, "deleted_at"> & { at: Date }>(Prisma.sql`
    SELECT gone.key, last.title, last.version, coalesce(last.deleted_by, 'unknown') AS deleted_by,
      gone.removed_at AS at
    FROM tombstones AS gone, LATERAL (
      SELECT title, version, deleted_by FROM memory_versions
      WHERE room_id = gone.room_id AND key = gone.key ORDER BY version DESC, serial DESC LIMIT 1
    ) AS last
    WHERE gone.room_id = ${room.id}::uuid
      AND NOT EXISTS (SELECT FROM memories WHERE room_id = gone.room_id AND key = gone.key)
    ORDER BY gone.removed_at DESC, gone.key LIMIT ${limit} OFFSET ${offset}`);
  return rows.map(({ at, ...row }) => ({ ...row, deleted_at: at.toISOString() }));
}
