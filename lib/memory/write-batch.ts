import { HallError } from "@/lib/errors/hall-error";
import type { Room } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import { checkBase } from "./check-base";
import { composeFile } from "./compose-file";
import { keyOfFile } from "./key";
import type { MemoryView } from "./memory";
import type { MemoryRow } from "./memory-rows";
import type { MemoryItem } from "./operations";
import { presentMemory } from "./present-memory";
import { openSlots, saveFiles } from "./save-files";
import { withMemoryFiles } from "./sync-files";
import { toBody } from "./value";

export async function writeBatch(
  hall: Hall,
  room: Room,
  items: readonly MemoryItem[],
): Promise<MemoryView[]> {
  refuseRepeatedKeys(items);
  const rows = await withMemoryFiles(hall, room, async () => {
    const slots = await openSlots(hall, room, items);
    const now = new Date();
    const saves = slots.map((slot) => {
      checkBase(slot, slot.current?.row);
      const content = { ...toBody(slot.value), author: slot.created_by, tags: slot.tags };
      return { ...slot, author: slot.created_by, bytes: composeFile(slot, content, now) };
    });
    return saveFiles(hall, room, saves);
  });
  return rows.map((row) => ({ ...warnOfExtension(row), ...presentMemory(room, row) }));
}

/** Such a key is legal, but was more likely meant for the note whose file has that name. */
function warnOfExtension({ key, file, version }: MemoryRow): { warning: string } | undefined {
  const meant = keyOfFile(key);
  if (meant === undefined || version > 1) return undefined;
  return {
    warning: `A key is the path without ".md", so this made ${file}. If you meant "${meant}", remove this one and write that.`,
  };
}

function refuseRepeatedKeys(items: readonly MemoryItem[]): void {
  const keys = items.map(({ key }) => key);
  const key = keys.find((candidate, index) => keys.indexOf(candidate) !== index);
  if (key === undefined) return;
  const detail = `The key "${key}" is in the batch twice. Send one value for each key.`;
  throw new HallError("invalid", detail, { key });
}
