import { findRooms } from "@/lib/modules/rooms";
import type { SessionsContext } from "@/lib/modules/sessions";
import { reachesRoom } from "@/lib/platform/operations/grant";
import { type Handlers, implement } from "@/lib/platform/operations/implement";
import { findWaiting } from "./find-waiting";
import { getOverview } from "./operations";
import { readRoomCards } from "./read-room-cards";

export type OverviewContext = SessionsContext;

export const overviewHandlers: Handlers<OverviewContext> = [
  implement(getOverview, async (context, { handle }, { grant }) => {
    const rooms = (await findRooms(context)).filter(({ name }) => reachesRoom(grant, name));
    return {
      rooms: await readRoomCards(context, rooms),
      ...(await findWaiting(context, rooms, handle)),
    };
  }),
];
