import { reachesRoom } from "@/lib/auth/grant";
import { endLiveSession } from "@/lib/negotiation/end-live-session";
import { implement } from "@/lib/operations/implement";
import { addRoom } from "./add-room";
import { findRooms, requireRoom, toRoomView } from "./find-room";
import { createRoom, deleteRoom, getRoom, listRooms } from "./operations";
import { removeRoom } from "./remove-room";

export const roomHandlers = [
  implement(createRoom, async (hall, { name, description }) =>
    toRoomView(await addRoom(hall, name, description || null)),
  ),

  implement(listRooms, async (hall, _input, { grant }) =>
    (await findRooms(hall)).filter(({ name }) => reachesRoom(grant, name)).map(toRoomView),
  ),

  implement(getRoom, async (hall, input) => toRoomView(await requireRoom(hall, input.room))),

  implement(deleteRoom, async (hall, input) => {
    const room = await requireRoom(hall, input.room);
    await endLiveSession(hall, room, "The room was deleted.");
    await removeRoom(hall, room);
  }),
];
