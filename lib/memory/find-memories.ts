import { Prisma } from "@/lib/db/generated/client";
import { HallError } from "@/lib/errors/hall-error";
import type { Room } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import type { MemoryView } from "./memory";
import { selectByKey, selectMemories } from "./memory-rows";
import { type Problem, readStamp } from "./note-file";
import { presentMemory } from "./present-memory";
import { syncFiles, withMemoryFiles } from "./sync-files";

export interface MemoryQuery {
  readonly prefix?: string;
  readonly limit?: number;
  readonly offset?: number;
}

/** Newest first. */
export async function findMemories(
  hall: Hall,
  room: Room,
  { prefix, limit, offset }: MemoryQuery,
): Promise<MemoryView[]> {
  await hall.memory.awaitFirstScan(room);
  const rows = await selectMemories(
    hall.db,
    Prisma.sql`room_id = ${room.id} ${prefix ? Prisma.sql`AND starts_with(key, ${prefix})` : Prisma.empty}
      ORDER BY updated_at DESC, serial DESC LIMIT ${limit ?? null} OFFSET ${offset ?? 0}`,
  );
  return rows.map((row) => presentMemory(room, row));
}

/** As the file is now, even where the watcher has yet to report an edit. */
export async function findMemory(
  hall: Hall,
  room: Room,
  key: string,
): Promise<MemoryView | undefined> {
  return (await lookUp(hall, room, key)).memory;
}

export async function requireMemory(hall: Hall, room: Room, key: string): Promise<MemoryView> {
  const { memory, problem } = await lookUp(hall, room, key);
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
  hall: Hall,
  room: Room,
  key: string,
): Promise<{ memory?: MemoryView; problem?: Problem }> {
  const [indexed] = await selectByKey(hall.db, room, [key]);
  if (indexed && indexed.stamp === readStamp(room.dir, indexed.file)) {
    return { memory: presentMemory(room, indexed) };
  }

  // A name saved on a Mac may be decomposed, and nobody can type it that way.
  const spellings = [...new Set([key, key.normalize("NFC"), key.normalize("NFD")])];
  const targets = spellings.map((spelling) => ({ key: spelling }));
  const { current, problems } = await withMemoryFiles(hall, room, () =>
    syncFiles(hall, room, targets),
  );
  const [found] = current.values();
  return { memory: found && presentMemory(room, found.row), problem: problems[0] };
}
