import type { Room } from "@/lib/modules/rooms";
import { Prisma } from "@/lib/platform/db/generated/client";
import { HallError } from "@/lib/platform/errors/hall-error";
import { type Problem, readStamp } from "./format/note-file";
import { joinPath } from "./key";
import type { MemoryView } from "./memory";
import type { MemoryTree } from "./operations";
import type { MemoryContext } from "./service";
import { presentMemory, presentSummary, selectByKey, selectMemories } from "./store/memory-rows";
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
  if (!memory) throw memoryNotFound(room, key, problem);
  return memory;
}

export function memoryNotFound(room: Room, key: string, problem?: Problem): HallError {
  const advice = /\.md$/i.test(key)
    ? 'A key is the path without ".md".'
    : "List or search the room's memory to find its key.";
  const cause = problem ? `The file ${problem.file} ${problem.message}.` : advice;
  return new HallError("not_found", `There is no memory "${key}" in "${room.name}". ${cause}`);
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
