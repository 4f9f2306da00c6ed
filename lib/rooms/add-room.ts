import { mkdir, readdir } from "node:fs/promises";
import path from "node:path";
import { HallError } from "@/lib/errors/hall-error";
import { foldFileName } from "@/lib/files/fold-file-name";
import type { Hall } from "@/lib/runtime/hall";
import { folderOf, type Room } from "./find-room";
import { withRoomList } from "./room-lock";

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
export function addRoom(hall: Hall, name: string, description: string | null): Promise<Room> {
  return withRoomList(hall, async () => {
    await refuseClash(hall, name);

    const dir = folderOf(hall, name);
    for (const namespace of NAMESPACES) await mkdir(path.join(dir, namespace), { recursive: true });

    return hall.bus.transact(async (tx) => {
      const row = await tx.db.room.upsert({
        where: { name },
        create: { name, description },
        update: { description },
      });
      tx.publish({ room: name, item: { type: "room_created", room_name: name } });
      return { ...row, dir };
    });
  });
}

async function refuseClash(hall: Hall, name: string): Promise<void> {
  await mkdir(hall.paths.rooms, { recursive: true });
  const entries = await readdir(hall.paths.rooms);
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
