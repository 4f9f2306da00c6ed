import type { Context } from "@/lib/platform/context";
import { reachesRoom } from "@/lib/platform/operations/grant";
import { type Handlers, implement } from "@/lib/platform/operations/implement";
import { createRoom, deleteRoom } from "./change-rooms";
import { findRooms, requireRoom, type Room, toRoomView } from "./find-room";
import * as operations from "./operations";

export interface RoomsContext extends Context {
  /** For later modules to end what they have under way in a room. */
  readonly beforeRoomDeletion: ((room: Room) => Promise<void>)[];
  /** For those that hold a room's folder open. Each gives a way back, should the room stay. */
  readonly releaseRoomFolder: ((room: Room) => (() => void) | undefined)[];
}

export function openRooms(uses: Context): RoomsContext {
  return { ...uses, beforeRoomDeletion: [], releaseRoomFolder: [] };
}

export const roomHandlers: Handlers<RoomsContext> = [
  implement(operations.createRoom, async (context, { name, description }) =>
    toRoomView(await createRoom(context, name, description || null)),
  ),

  implement(operations.listRooms, async (context, _input, { grant }) =>
    (await findRooms(context)).filter(({ name }) => reachesRoom(grant, name)).map(toRoomView),
  ),

  implement(operations.getRoom, async (context, input) =>
    toRoomView(await requireRoom(context, input.room)),
  ),

  implement(operations.deleteRoom, async (context, input) => {
    const room = await requireRoom(context, input.room);
    for (const hook of context.beforeRoomDeletion) await hook(room);
    await deleteRoom(context, room);
  }),
];
