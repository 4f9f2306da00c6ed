import { reachesRoom } from "@/lib/auth/grant";
import { implement } from "@/lib/operations/implement";
import { findRooms } from "@/lib/rooms/find-room";
import { findWaiting } from "./find-waiting";
import { getOverview } from "./operations";
import { readRoomCards } from "./read-room-cards";

export const overviewHandlers = [
  implement(getOverview, async (hall, { handle }, { grant }) => {
    const rooms = (await findRooms(hall)).filter(({ name }) => reachesRoom(grant, name));
    return { rooms: await readRoomCards(hall, rooms), ...(await findWaiting(hall, rooms, handle)) };
  }),
];
