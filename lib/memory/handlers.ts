import { type Handler, implement } from "@/lib/operations/implement";
import { requireRoom } from "@/lib/rooms/find-room";
import { authorOf } from "./author";
import { browseFolder } from "./browse-folder";
import { findMemories, requireMemory } from "./find-memories";
import {
  browseMemories,
  deleteMemory,
  getMemory,
  listMemories,
  reindexRoom,
  writeMemories,
} from "./operations";
import { reindex } from "./reindex";
import { removeMemory } from "./remove-memory";
import { writeBatch } from "./write-batch";

export const memoryHandlers: readonly Handler[] = [
  implement(writeMemories, async (hall, { room, items }) =>
    writeBatch(hall, await requireRoom(hall, room), items),
  ),
  implement(listMemories, async (hall, { room, ...query }) =>
    findMemories(hall, await requireRoom(hall, room), query),
  ),
  implement(getMemory, async (hall, { room, key }) =>
    requireMemory(hall, await requireRoom(hall, room), key),
  ),
  implement(deleteMemory, async (hall, input, caller) =>
    removeMemory(hall, await requireRoom(hall, input.room), input, authorOf(input, caller)),
  ),
  implement(browseMemories, async (hall, { room, ...query }) =>
    browseFolder(hall, await requireRoom(hall, room), query),
  ),
  implement(reindexRoom, async (hall, { room }) => reindex(hall, await requireRoom(hall, room))),
];
