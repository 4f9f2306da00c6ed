import { statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import path from "node:path";
import type { Room as RoomRow } from "@/lib/db/generated/client";
import { HallError } from "@/lib/errors/hall-error";
import { unlessMissing } from "@/lib/errors/system-error";
import type { Hall } from "@/lib/runtime/hall";
import type { RoomView } from "./operations";
import { withRoomList } from "./room-lock";
import { isRoomName } from "./room-name";

export interface Room extends RoomRow {
  /** Its folder, as an absolute path. */
  readonly dir: string;
}

export function toRoomView({ id, name, description, createdAt }: RoomRow): RoomView {
  return { id, name, description, created_at: createdAt.toISOString() };
}

export async function requireRoom(hall: Hall, name: string): Promise<Room> {
  const room = await findRoom(hall, name);
  if (room) return room;
  throw new HallError(
    "not_found",
    `There is no room "${name}". List the rooms with "mycelium room ls", or create it first.`,
    { code: "room_not_found" },
  );
}

export async function findRoom(hall: Hall, name: string): Promise<Room | undefined> {
  if (!isRoomName(name)) return undefined;
  const row = await hall.db.remember(["rooms"], `room ${name}`, () =>
    hall.db.prisma.room.findUnique({ where: { name } }),
  );
  if (row && isFolder(folderOf(hall, name))) return toRoom(hall, row);

  // Either its folder has just appeared, or the disk spells the name in another Unicode form.
  const rooms = await findRooms(hall);
  return rooms.find((room) => room.name.normalize() === name.normalize());
}

/** One room for every folder, by name. A folder that has no row yet is given one. */
export async function findRooms(hall: Hall): Promise<Room[]> {
  const names = await listRoomFolders(hall);
  const read = (): Promise<RoomRow[]> =>
    hall.db.prisma.room.findMany({ where: { name: { in: names } } });

  let rows = await read();
  if (rows.length < names.length) {
    await withRoomList(hall, () => adoptFolders(hall));
    rows = await read();
  }
  return rows.map((row) => toRoom(hall, row)).sort((a, b) => a.name.localeCompare(b.name));
}

export async function listRoomFolders(hall: Pick<Hall, "paths">): Promise<string[]> {
  const entries = (await unlessMissing(readdir(hall.paths.rooms, { withFileTypes: true }))) ?? [];
  const names: string[] = [];
  for (const entry of entries.filter(({ name }) => isRoomName(name))) {
    const isLinked = entry.isSymbolicLink() && isFolder(folderOf(hall, entry.name));
    if (entry.isDirectory() || isLinked) names.push(entry.name);
  }
  return names;
}

export function folderOf(hall: Pick<Hall, "paths">, name: string): string {
  return path.join(hall.paths.rooms, name);
}

function toRoom(hall: Hall, row: RoomRow): Room {
  return { ...row, dir: folderOf(hall, row.name) };
}

async function adoptFolders(hall: Hall): Promise<void> {
  const data = (await listRoomFolders(hall)).map((name) => ({ name }));
  await hall.bus.transact(async (tx) => {
    for (const { name } of await tx.db.room.createManyAndReturn({ data, skipDuplicates: true })) {
      tx.publish({ room: name, item: { type: "room_created", room_name: name } });
    }
  });
}

/** Every call asks, and a trip to the thread pool would cost it more than the answer does. */
function isFolder(folder: string): boolean {
  try {
    return statSync(folder).isDirectory();
  } catch {
    return false;
  }
}
