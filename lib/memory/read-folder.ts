import { Prisma } from "@/lib/db/generated/client";
import type { Room } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import { listFolder } from "./list-folder";
import { type MemoryRow, rowsUnder, selectMemories } from "./memory-rows";
import { readStamp } from "./note-file";
import { type Current, syncFiles, withMemoryFiles } from "./sync-files";

/** The memories directly in a small top-level folder, as its files are now. */
export async function readFolder(
  hall: Hall,
  room: Room,
  folder: string,
): Promise<readonly MemoryRow[]> {
  const source = rowsUnder(room, `${folder}/`);
  const rows = await hall.db.remember([source], `rows of ${source}`, () =>
    selectMemories(hall.db, Prisma.sql`room_id = ${room.id} AND folder = ${folder}`),
  );
  const isFresh =
    listFolder(room.dir, folder).files.size === rows.length &&
    rows.every(({ file, stamp }) => readStamp(room.dir, file) === stamp);
  if (isFresh) return rows;

  const current = await withMemoryFiles(hall, room, () => syncFolder(hall, room, folder));
  return current.map(({ row }) => row);
}

/** Needs the room's lock. */
export async function syncFolder(hall: Hall, room: Room, folder: string): Promise<Current[]> {
  const { files } = listFolder(room.dir, folder);
  const indexed = await hall.db.prisma.memory.findMany({
    where: { roomId: room.id, folder },
    select: { key: true },
  });
  const keys = new Set([...files.keys(), ...indexed.map(({ key }) => key)]);
  const targets = [...keys].map((key) => ({ key, file: files.get(key) }));
  return [...(await syncFiles(hall, room, targets)).current.values()];
}
