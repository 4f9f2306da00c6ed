import { requireRoom } from "@/lib/modules/rooms";
import { type Handlers, implement } from "@/lib/platform/operations/implement";
import { searchHall, searchMemories } from "./operations";
import { searchRooms } from "./search-hall";
import { searchRoom } from "./search-room";
import type { SearchContext } from "./service";

export const searchHandlers: Handlers<SearchContext> = [
  implement(searchMemories, async (context, { room, ...request }) =>
    searchRoom(context, await requireRoom(context, room), request),
  ),
  implement(searchHall, (context, request, { grant }) => searchRooms(context, request, grant)),
];
