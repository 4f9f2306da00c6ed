import { requireRoom, type Room } from "@/lib/modules/rooms";
import { type Handlers, implement } from "@/lib/platform/operations/implement";
import { describeProblem } from "./format/note-file";
import { eraseHistory, restoreVersion } from "./history/change-history";
import { renameMemory } from "./history/move-memory";
import * as history from "./history/operations";
import { compareVersions, findDeleted, readHistory, readVersion } from "./history/read-history";
import { authorOf } from "./memory";
import * as operations from "./operations";
import type { ReindexReport } from "./operations";
import { browseMemories, findMemories, requireMemory, resolveLinks } from "./read-memories";
import type { MemoryContext } from "./service";
import { planExport } from "./sharing/export-room";
import { mergeImport } from "./sharing/import-room";
import { exportRoom, importRoom } from "./sharing/operations";
import { deleteMemory, writeMemories } from "./write-memories";

export const memoryHandlers: Handlers<MemoryContext> = [
  implement(operations.writeMemories, async (context, { room, items }, { door }) => {
    // An agent in a member's tab writes under that member's name.
    const remark = door === "webmcp" ? "by an agent in the browser" : undefined;
    return writeMemories(context, await requireRoom(context, room), items, remark);
  }),
  implement(operations.listMemories, async (context, { room, ...query }) =>
    findMemories(context, await requireRoom(context, room), query),
  ),
  implement(operations.getMemory, async (context, { room: name, key, version }, { handle }) => {
    const room = await requireRoom(context, name);
    const memory = await (version === undefined
      ? requireMemory(context, room, key)
      : readVersion(context, room, key, version));
    if (handle !== undefined) context.memory.noteRead(handle, memory.content_hash);
    return memory;
  }),
  implement(operations.deleteMemory, async (context, input, caller) =>
    deleteMemory(context, await requireRoom(context, input.room), input, authorOf(input, caller)),
  ),
  implement(operations.browseMemories, async (context, { room, ...query }) =>
    browseMemories(context, await requireRoom(context, room), query),
  ),
  implement(operations.resolveLinks, async (context, { room, from, targets }) =>
    resolveLinks(context, await requireRoom(context, room), from, targets),
  ),
  implement(history.listMemoryHistory, async (context, input) =>
    readHistory(context, await requireRoom(context, input.room), input),
  ),
  implement(history.diffMemory, async (context, input) =>
    compareVersions(context, await requireRoom(context, input.room), input),
  ),
  implement(history.listDeleted, async (context, input) =>
    findDeleted(context, await requireRoom(context, input.room), input),
  ),
  implement(history.restoreMemory, async (context, input, caller) =>
    restoreVersion(context, await requireRoom(context, input.room), input, authorOf(input, caller)),
  ),
  implement(history.moveMemory, async (context, input, caller) =>
    renameMemory(context, await requireRoom(context, input.room), input, authorOf(input, caller)),
  ),
  implement(history.purgeHistory, async (context, input) =>
    eraseHistory(context, await requireRoom(context, input.room), input),
  ),
  implement(exportRoom, async (context, input, caller) =>
    planExport(context, await requireRoom(context, input.room), input, authorOf(input, caller)),
  ),
  implement(importRoom, async (context, input, caller) =>
    mergeImport(context, await requireRoom(context, input.room), input, authorOf(input, caller)),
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
