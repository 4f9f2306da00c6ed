import { mkdir, mkdtemp } from "node:fs/promises";
import path from "node:path";
import { moveFolder } from "@/lib/files/move-folder";
import type { Hall } from "@/lib/runtime/hall";
import { requireRoom, type Room } from "./find-room";
import { withRoomFiles, withRoomList } from "./room-lock";

export async function removeRoom(hall: Hall, { name }: Room): Promise<void> {
  // Its log is about to go, so let the open streams have the last of it.
  await hall.bus.flush();

  await withRoomFiles(hall, { name }, async () => {
    const room = await requireRoom(hall, name);
    await withRoomList(hall, async () => {
      await moveToTrash(hall, room);
      await hall.bus.transact(async (tx) => {
        await tx.db.room.delete({ where: { id: room.id } });
        await tx.db.logEntry.deleteMany({ where: { room: name } });
        tx.publish({ room: name, item: { type: "room_deleted", room_name: name } });
      });
    });
  });
}

/** To `trash/<time>-<random>/<room>`, from where moving it back restores the room. */
async function moveToTrash(hall: Hall, room: Room): Promise<void> {
  await mkdir(hall.paths.trash, { recursive: true });
  const time = new Date().toISOString().slice(0, 19).replaceAll(":", "");
  const target = path.join(await mkdtemp(path.join(hall.paths.trash, `${time}-`)), room.name);
  await moveFolder(room.dir, target);
}
