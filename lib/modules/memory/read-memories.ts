import type { Room } from "@/lib/modules/rooms";
import { Prisma } from "@/lib/platform/db/generated/client";
import { HallError } from "@/lib/platform/errors/hall-error";
import { finderOf, namesSoughtBy, resolveLink } from "./format/links";
import { type Problem, readStamp } from "./format/note-file";
import { joinPath } from "./key";
import type { MemoryView } from "./memory";
import type { MemoryTree } from "./operations";
import type { MemoryContext } from "./service";
import { presentMemory, presentSummary, selectByKey, selectMemories } from "./store/memory-rows";
import { findTombstones } from "./store/past-versions";
import { syncFiles, withMemoryFiles } from "./store/sync-files";

export interface MemoryQuery {
  readonly prefix?: string;
  readonly limit?: number;
  readonly offset?: number;
}

/** Newest first. */
export async function findMemories(
  context: MemoryContext,
  room: Room,
  { prefix, limit, offset }: MemoryQuery,
): Promise<MemoryView[]> {
  await context.memory.awaitFirstScan(room);
  const rows = await selectMemories(
    context.db,
    Prisma.sql`room_id = ${room.id} ${prefix ? Prisma.sql`AND starts_with(key, ${prefix})` : Prisma.empty}
      ORDER BY updated_at DESC, serial DESC LIMIT ${limit ?? null} OFFSET ${offset ?? 0}`,
  );
  return rows.map((row) => presentMemory(room, row));
}

/** As the file is now, even where the watcher has yet to report an edit. */
export async function findMemory(
  context: MemoryContext,
  room: Room,
  key: string,
): Promise<MemoryView | undefined> {
  return (await lookUp(context, room, key)).memory;
}

export async function requireMemory(
  context: MemoryContext,
  room: Room,
  key: string,
): Promise<MemoryView> {
  const { memory, problem } = await lookUp(context, room, key);
  if (!memory) throw await memoryNotFound(context, room, key, problem);
  return memory;
}

export async function memoryNotFound(
  { db }: MemoryContext,
  room: Room,
  key: string,
  problem?: Problem,
): Promise<HallError> {
  const refuse = (cause: string, fields = {}): HallError =>
    new HallError("not_found", `There is no memory "${key}" in "${room.name}". ${cause}`, fields);
  if (problem) return refuse(`The file ${problem.file} ${problem.message}.`);

  const tombstone = (await findTombstones(db, room, [key])).get(key);
  if (tombstone?.movedTo) {
    return refuse(`It was moved to "${tombstone.movedTo}".`, { moved_to: tombstone.movedTo });
  }

  const where = { roomId: room.id, key, deletedBy: { not: null } };
  const deleted =
    tombstone &&
    (await db.prisma.memoryVersion.findFirst({
      where,
      select: { deletedBy: true, version: true },
      orderBy: { serial: "desc" },
    }));
  if (deleted) {
    const { deletedBy, version } = deleted;
    const cause = `It was deleted by ${deletedBy} at version ${version}, which can be restored.`;
    return refuse(cause, { deleted_version: version });
  }

  if (/\.md$/i.test(key)) return refuse('A key is the path without ".md".');
  return refuse("List or search the room's memory to find its key.");
}

/** The key that each link leads to, or null. */
export async function resolveLinks(
  { db }: MemoryContext,
  room: Room,
  from: string,
  targets: readonly string[],
): Promise<{ target: string; key: string | null }[]> {
  const notes = await db.prisma.memory.findMany({
    where: { roomId: room.id, names: { hasSome: targets.flatMap(namesSoughtBy) } },
    select: { key: true, names: true },
  });
  const find = finderOf(notes);
  return targets.map((target) => ({ target, key: resolveLink(target, from, find) ?? null }));
}

/** Prisma hands `startsWith` to LIKE as it is, wildcards and all. */
export function withPrefix(room: Room, prefix: string | undefined): Prisma.MemoryWhereInput {
  if (!prefix) return { roomId: room.id };
  return { roomId: room.id, key: { startsWith: prefix.replace(/[\\%_]/g, "\\$&") } };
}

async function lookUp(
  context: MemoryContext,
  room: Room,
  key: string,
): Promise<{ memory?: MemoryView; problem?: Problem }> {
  const [indexed] = await selectByKey(context.db, room, [key]);
  if (indexed && indexed.stamp === readStamp(room.dir, indexed.file)) {
    return { memory: presentMemory(room, indexed) };
  }

  // A name saved on a Mac may be decomposed, and nobody can type it that way.
  const spellings = [...new Set([key, key.normalize("NFC"), key.normalize("NFD")])];
  const targets = spellings.map((spelling) => ({ key: spelling }));
  const { current, problems } = await withMemoryFiles(context, room, () =>
    syncFiles(context, room, targets),
  );
  const [found] = current.values();
  return { memory: found && presentMemory(room, found.row), problem: problems[0] };
}

export async function browseMemories(
  context: MemoryContext,
  room: Room,
  { path, limit, offset }: { path: string; limit: number; offset: number },
): Promise<MemoryTree> {
  await context.memory.awaitFirstScan(room);
  const folder = path.replace(/\/$/, "");
  const { memory } = context.db.prisma;
  const groups = await memory.groupBy({ by: ["folder"], where: { roomId: room.id }, _count: true });
  const rows = await memory.findMany({
    where: { roomId: room.id, folder },
    omit: { body: true },
    orderBy: { key: "asc" },
    take: limit,
    skip: offset,
  });

  const prefix = joinPath(folder, "");
  const counts = new Map<string, number>();
  for (const group of groups) {
    const [name] = group.folder.slice(prefix.length).split("/");
    if (name && group.folder.startsWith(prefix)) {
      counts.set(name, (counts.get(name) ?? 0) + group._count);
    }
  }
  return {
    path: folder,
    folders: [...counts]
      .map(([name, count]) => ({ name, path: prefix + name, count }))
      .sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true })),
    notes: rows.map((row) => presentSummary(room, row)),
    total: groups.find((group) => group.folder === folder)?._count ?? 0,
  };
}
