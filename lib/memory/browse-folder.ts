import type { Room } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import { joinPath } from "./key";
import type { MemoryTree } from "./operations";
import { presentSummary } from "./present-memory";

export async function browseFolder(
  hall: Hall,
  room: Room,
  { path, limit, offset }: { path: string; limit: number; offset: number },
): Promise<MemoryTree> {
  await hall.memory.awaitFirstScan(room);
  const folder = path.replace(/\/$/, "");
  const { memory } = hall.db.prisma;
  const groups = await memory.groupBy({ by: ["folder"], where: { roomId: room.id }, _count: true });
  const rows = await memory.findMany({
    where: { roomId: room.id, folder },
    omit: { body: true },
    orderBy: { key: "asc" },
    take: limit,
    skip: offset,
  });

  const prefix = joinPath(folder, "");
  const counts = new Map<string, number>();
  for (const group of groups) {
    const [name] = group.folder.slice(prefix.length).split("/");
    if (name && group.folder.startsWith(prefix)) {
      counts.set(name, (counts.get(name) ?? 0) + group._count);
    }
  }
  return {
    path: folder,
    folders: [...counts]
      .map(([name, count]) => ({ name, path: prefix + name, count }))
      .sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true })),
    notes: rows.map((row) => presentSummary(room, row)),
    total: groups.find((group) => group.folder === folder)?._count ?? 0,
  };
}
