import { statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import path from "node:path";
import type { Context } from "@/lib/platform/context";
import type { Database } from "@/lib/platform/db/database";
import type { Room as RoomRow } from "@/lib/platform/db/generated/client";
import { HallError } from "@/lib/platform/errors/hall-error";
import { unlessMissing } from "@/lib/platform/errors/system-error";
import { isRoomName } from "./names";
import { roomCreated, type RoomView } from "./operations";

export interface Room extends RoomRow {
  /** Its folder, as an absolute path. */
  readonly dir: string;
}

export function toRoomView({ id, name, description, createdAt }: RoomRow): RoomView {
  return { id, name, description, created_at: createdAt.toISOString() };
}

export async function requireRoom(context: Context, name: string): Promise<Room> {
  const room = await findRoom(context, name);
  if (room) return room;
  throw new HallError(
    "not_found",
    `There is no room "${name}". List the rooms with "mycelium room ls", or create it first.`,
    { code: "room_not_found" },
  );
}

export async function findRoom(context: Context, name: string): Promise<Room | undefined> {
  if (!isRoomName(name)) return undefined;
  const row = await context.db.cached(["rooms"], `room ${name}`, () =>
    context.db.prisma.room.findUnique({ where: { name } }),
  );
  if (row && isFolder(folderOf(context, name))) return toRoom(context, row);

  // Either its folder has just appeared, or the disk spells the name in another Unicode form.
  const rooms = await findRooms(context);
  return rooms.find((room) => room.name.normalize() === name.normalize());
}

/** One room for every folder, by name. A folder that has no row yet is given one. */
export async function findRooms(context: Context): Promise<Room[]> {
  const names = await listRoomFolders(context);
  const read = (): Promise<RoomRow[]> =>
    context.db.prisma.room.findMany({ where: { name: { in: names } } });

  let rows = await read();
  if (rows.length < names.length) {
    await withRoomList(context, () => adoptFolders(context));
    rows = await read();
  }
  return rows.map((row) => toRoom(context, row)).sort((a, b) => a.name.localeCompare(b.name));
}

export async function listRoomFolders(context: Pick<Context, "paths">): Promise<string[]> {
  const entries =
    (await unlessMissing(readdir(context.paths.rooms, { withFileTypes: true }))) ?? [];
  const names: string[] = [];
  for (const entry of entries.filter(({ name }) => isRoomName(name))) {
    const isLinked = entry.isSymbolicLink() && isFolder(folderOf(context, entry.name));
    if (entry.isDirectory() || isLinked) names.push(entry.name);
  }
  return names;
}

export function folderOf(context: Pick<Context, "paths">, name: string): string {
  return path.join(context.paths.rooms, name);
}

function toRoom(context: Context, row: RoomRow): Room {
  return { ...row, dir: folderOf(context, row.name) };
}

async function adoptFolders(context: Context): Promise<void> {
  const data = (await listRoomFolders(context)).map((name) => ({ name }));
  await context.bus.transact(async (tx) => {
    for (const { name } of await tx.db.room.createManyAndReturn({ data, skipDuplicates: true })) {
      tx.publish(roomCreated.entry({ room_name: name }));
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

interface Locker {
  readonly db: Pick<Database, "withLock">;
}

/** Held by whatever changes a room's files or their index. */
export function withRoomFiles<T>(
  context: Locker,
  room: { readonly name: string },
  work: () => Promise<T>,
): Promise<T> {
  return context.db.withLock(`files:${room.name}`, work);
}

/** Held while a room comes into being or goes. Take it after `withRoomFiles`, never before. */
export function withRoomList<T>(context: Locker, work: () => Promise<T>): Promise<T> {
  return context.db.withLock("rooms", work);
}
