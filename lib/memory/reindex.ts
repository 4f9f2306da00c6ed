import type { Room } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import { describeProblem } from "./note-file";
import type { ReindexReport } from "./operations";

export async function reindex(hall: Hall, room: Room): Promise<ReindexReport> {
  const { problems, ...counts } = await hall.memory.follow(room).reindex();
  const faulty = await hall.db.prisma.memory.findMany({
    where: { roomId: room.id, warning: { not: null } },
    select: { file: true, warning: true },
    orderBy: { key: "asc" },
  });
  return {
    status: "complete",
    ...counts,
    errors: problems.length,
    warnings: [
      ...problems.map((problem) => ({ file: problem.file, message: describeProblem(problem) })),
      ...faulty.flatMap(({ file, warning }) => (warning ? { file, message: warning } : [])),
    ],
  };
}
