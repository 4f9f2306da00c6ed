import type { Room } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import { type Base, checkBase } from "./check-base";
import { memoryNotFound } from "./find-memories";
import { recordChanges } from "./record-changes";
import { removeFile } from "./remove-file";
import { explainingStorageErrors } from "./save-files";
import { syncFiles, withMemoryFiles } from "./sync-files";

export async function removeMemory(
  hall: Hall,
  room: Room,
  base: Base,
  author: string,
): Promise<void> {
  const { key } = base;
  await withMemoryFiles(hall, room, async () => {
    const { current, problems } = await syncFiles(hall, room, [{ key }]);
    const row = current.get(key)?.row;
    if (!row) throw memoryNotFound(room, key, problems[0]);
    checkBase(base, row);

    await explainingStorageErrors(room, removeFile(room.dir, row.file));
    await recordChanges(hall, room, [{ key, previous: row, author }]);
  });
}
