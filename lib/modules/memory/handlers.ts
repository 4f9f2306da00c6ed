import { requireRoom, type Room } from "@/lib/modules/rooms";
import { type Handlers, implement } from "@/lib/platform/operations/implement";
import { describeProblem } from "./format/note-file";
import { authorOf } from "./memory";
import * as operations from "./operations";
import type { ReindexReport } from "./operations";
import { browseMemories, findMemories, requireMemory } from "./read-memories";
import type { MemoryContext } from "./service";
import { deleteMemory, writeMemories } from "./write-memories";

export const memoryHandlers: Handlers<MemoryContext> = [
  implement(operations.writeMemories, async (context, { room, items }) =>
    writeMemories(context, await requireRoom(context, room), items),
  ),
  implement(operations.listMemories, async (context, { room, ...query }) =>
    findMemories(context, await requireRoom(context, room), query),
  ),
  implement(operations.getMemory, async (context, { room, key }) =>
    requireMemory(context, await requireRoom(context, room), key),
  ),
  implement(operations.deleteMemory, async (context, input, caller) =>
    deleteMemory(context, await requireRoom(context, input.room), input, authorOf(input, caller)),
  ),
  implement(operations.browseMemories, async (context, { room, ...query }) =>
    browseMemories(context, await requireRoom(context, room), query),
  ),
  implement(operations.reindexRoom, async (context, { room }) =>
    reindex(context, await requireRoom(context, room)),
  ),
];

async function reindex(context: MemoryContext, room: Room): Promise<ReindexReport> {
  const { problems, notices, ...counts } = await context.memory.follow(room).reindex();
  const faulty = await context.db.prisma.memory.findMany({
    where: { roomId: room.id, warning: { not: null } },
    select: { file: true, warning: true },
    orderBy: { key: "asc" },
  });
  return {
    status: "complete",
    ...counts,
    errors: problems.length,
    warnings: [
      ...notices,
      ...problems.map((problem) => ({ file: problem.file, message: describeProblem(problem) })),
      ...faulty.flatMap(({ file, warning }) => (warning ? { file, message: warning } : [])),
    ],
  };
}
