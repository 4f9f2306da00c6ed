import { type Handler, implement } from "@/lib/operations/implement";
import { requireRoom } from "@/lib/rooms/find-room";
import { searchMemories } from "./operations";
import { searchRoom } from "./search-room";

export const searchHandlers: readonly Handler[] = [
  implement(searchMemories, async (hall, { room, ...request }) =>
    searchRoom(hall, await requireRoom(hall, room), request),
  ),
];
