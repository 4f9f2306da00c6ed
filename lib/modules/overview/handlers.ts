import type { InboxContext } from "@/lib/modules/inbox";
import { parseSince } from "@/lib/modules/messages/contract";
import { findRooms, type Room } from "@/lib/modules/rooms";
import type { Caller } from "@/lib/platform/operations/caller";
import { reachesRoom } from "@/lib/platform/operations/grant";
import { type Handlers, implement } from "@/lib/platform/operations/implement";
import { findWaiting } from "./find-waiting";
import { findDeparture, noteLook } from "./last-visit";
import { getDigest, getOverview, markDigestRead } from "./operations";
import { readDigest } from "./read-digest";
import { readRoomCards } from "./read-room-cards";

export type OverviewContext = InboxContext;

export const overviewHandlers: Handlers<OverviewContext> = [
  implement(getOverview, async (context, { handle }, caller) => {
    if (handle !== undefined) await context.directory.notePerson(handle, caller);

    const rooms = await roomsInReach(context, caller);
    const reader = await context.directory.readerOf(handle, { ...caller, handle });

    return {
      rooms: await readRoomCards(context, rooms),
      ...(await findWaiting(context, rooms, reader, { isNamed: handle !== undefined })),
    };
  }),

  implement(getDigest, async (context, { handle, since }, caller) => {
    if (handle !== undefined) await context.directory.notePerson(handle, caller);

    const reader = await context.directory.readerOf(handle, caller);
    const from = since === undefined ? await findDeparture(context, reader) : parseSince(since);

    return readDigest(context, await roomsInReach(context, caller), reader, from);
  }),

  implement(markDigestRead, async (context, { handle, ...look }, caller) =>
    noteLook(context, await context.directory.readerOf(handle, caller), look),
  ),
];

async function roomsInReach(context: OverviewContext, { grant }: Caller): Promise<Room[]> {
  return (await findRooms(context)).filter(({ name }) => reachesRoom(grant, name));
}
