import { mkdir, mkdtemp, readdir } from "node:fs/promises";
import path from "node:path";
import type { Context } from "@/lib/platform/context";
import { HallError } from "@/lib/platform/errors/hall-error";
import { errorCode } from "@/lib/platform/errors/system-error";
import { foldFileName } from "@/lib/platform/files/file-identity";
import { moveFolder } from "@/lib/platform/files/move-folder";
import { syncFolders } from "@/lib/platform/files/write-atomic";
import { folderOf, requireRoom, type Room, withRoomFiles, withRoomList } from "./find-room";
import type { RoomsContext } from "./handlers";
import { roomCreated, roomDeleted } from "./operations";

const NAMESPACES = [
  "decisions",
  "context",
  "status",
  "plan",
  "work",
  "procedures",
  "log",
  "failed",
];

/** A room whose folder was removed by hand gets its messages and sessions back. */
export function createRoom(
  context: Context,
  name: string,
  description: string | null,
): Promise<Room> {
  return withRoomList(context, async () => {
    await refuseClash(context, name);

    const dir = folderOf(context, name);
    for (const namespace of NAMESPACES) await mkdir(path.join(dir, namespace), { recursive: true });
    await syncFolders([dir, context.paths.rooms]);

    return context.bus.transact(async (tx) => {
      const row = await tx.db.room.upsert({
        where: { name },
        create: { name, description },
        update: { description },
      });
      tx.publish(roomCreated.entry({ room_name: name }));
      return { ...row, dir };
    });
  });
}

async function refuseClash(context: Context, name: string): Promise<void> {
  await mkdir(context.paths.rooms, { recursive: true });
  const entries = await readdir(context.paths.rooms);
  const existing = entries.find((entry) => foldFileName(entry) === foldFileName(name));
  if (existing === undefined) return;

  const detail =
    existing === name
      ? `The room "${name}" already exists.`
      : `"${name}" differs from the room "${existing}" only in case or Unicode form.`;
  throw new HallError("conflict", `${detail} Use that room, or pick another name.`, {
    code: "room_exists",
    existing,
  });
}

export async function deleteRoom(context: RoomsContext, { name }: Room): Promise<void> {
  // Its log is about to go, so let the open streams have the last of it.
  await context.bus.flush();

  await withRoomFiles(context, { name }, async () => {
    const room = await requireRoom(context, name);
    await withRoomList(context, async () => {
      await moveToTrash(context, room);
      await context.bus.transact(async (tx) => {
        await tx.db.room.delete({ where: { id: room.id } });
        await tx.db.logEntry.deleteMany({ where: { room: name } });
        tx.publish(roomDeleted.entry({ room_name: name }));
      });
    });
  });
}

/** To `trash/<time>-<random>/<room>`, from where moving it back restores the room. */
async function moveToTrash(context: RoomsContext, room: Room): Promise<void> {
  const resumes = context.releaseRoomFolder.map((release) => release(room));
  try {
    await mkdir(context.paths.trash, { recursive: true });
    const time = new Date().toISOString().slice(0, 19).replaceAll(":", "");
    const target = path.join(await mkdtemp(path.join(context.paths.trash, `${time}-`)), room.name);
    await moveFolder(room.dir, target);
    await syncFolders([path.dirname(target), context.paths.trash, context.paths.rooms]);
  } catch (error) {
    for (const resume of resumes) resume?.();

    const code = errorCode(error) ?? "";
    if (!["EPERM", "EBUSY", "EACCES"].includes(code)) throw error;
    throw new HallError(
      "storage",
      `The folder of "${room.name}" could not be moved (${code}), so the room stays. Close any editor or terminal that has it open, and check that the server's user may write there.`,
    );
  }
}
