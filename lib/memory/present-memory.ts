import type { Room } from "@/lib/rooms/find-room";
import type { MemorySummary, MemoryView } from "./memory";
import type { MemoryRow } from "./memory-rows";
import { toValue } from "./value";

export function presentSummary(room: Room, row: Omit<MemoryRow, "body">): MemorySummary {
  return {
    id: row.id,
    room_name: room.name,
    key: row.key,
    title: row.title,
    content_hash: row.hash,
    created_by: row.createdBy,
    updated_by: row.updatedBy,
    version: row.version,
    tags: row.tags,
    created_at: row.createdAt.toISOString(),
    updated_at: row.updatedAt.toISOString(),
    file_path: `rooms/${room.name}/${row.file}`,
    ...(row.warning ? { warning: row.warning } : {}),
  };
}

export function presentMemory(room: Room, row: MemoryRow): MemoryView {
  return { ...presentSummary(room, row), value: toValue(row), content_text: row.body };
}
