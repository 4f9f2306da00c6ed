import { findMessages } from "@/lib/messages/find-messages";
import { implement } from "@/lib/operations/implement";
import { requireChannel } from "@/lib/rooms/channel";
import { requireRoom } from "@/lib/rooms/find-room";
import { awaitTurn } from "./await-turn";
import { castReply, explainBadReply } from "./cast-reply";
import { takeSeat } from "./join-session";
import { routeEnvelope } from "./l9/route-envelope";
import { listHistory } from "./list-sessions";
import * as operations from "./operations";
import { readOwnPreferences, replaceOwnPreferences } from "./own-preferences";
import { spawn } from "./spawn-session";
import { steerSession } from "./steer-session";
import { findLatest, requireSession } from "./store/find-session";
import { detailOf, emptyStatus, statusOf } from "./views/session";

export const negotiationHandlers = [
  implement(operations.spawnSession, async (hall, input) =>
    spawn(hall, await requireRoom(hall, input.room), input),
  ),

  implement(operations.joinSession, async (hall, input, caller) =>
    takeSeat(hall, await requireChannel(hall, input.room), input, caller),
  ),

  implement(operations.getNegotiation, async (hall, { room }) => {
    const stored = await findLatest(hall.db.prisma, await requireChannel(hall, room));
    return stored ? statusOf(stored) : emptyStatus(hall.settings.negotiation);
  }),

  implement(operations.awaitNegotiation, async (hall, input, caller) =>
    awaitTurn(hall, await requireChannel(hall, input.room), input, caller),
  ),

  implement(
    operations.replyToTick,
    async (hall, { room, handle, ...reply }, caller) =>
      castReply(hall, await requireChannel(hall, room), { handle, reply }, caller),
    explainBadReply,
  ),

  implement(operations.startNegotiation, async (hall, { room }) =>
    steerSession(hall, await requireChannel(hall, room), { type: "start" }),
  ),

  implement(operations.abortNegotiation, async (hall, { room, reason }, { handle }) =>
    steerSession(hall, await requireChannel(hall, room), {
      type: "abort",
      by: handle,
      note: reason ?? undefined,
    }),
  ),

  implement(operations.decideNegotiation, async (hall, { room, offer, allow_new }) =>
    steerSession(hall, await requireChannel(hall, room), {
      type: "decide",
      offer,
      allowNew: allow_new ?? undefined,
    }),
  ),

  implement(operations.dropSeat, async (hall, { room, handle }) =>
    steerSession(hall, await requireChannel(hall, room), { type: "drop", handle }),
  ),

  implement(operations.getPreferences, async (hall, { room, handle }, caller) => ({
    handle,
    preferences: await readOwnPreferences(hall, await requireChannel(hall, room), handle, caller),
  })),

  implement(operations.setPreferences, async (hall, { room, ...seat }, caller) => {
    await replaceOwnPreferences(hall, await requireChannel(hall, room), seat, caller);
    return seat;
  }),

  implement(operations.listSessions, listHistory),

  implement(operations.getSession, async (hall, { id, parent_room }) =>
    detailOf(await requireSession(hall, id, parent_room)),
  ),

  implement(operations.listSessionMessages, async (hall, { id, parent_room, ...query }) =>
    findMessages(hall, (await requireSession(hall, id, parent_room)).channel, query),
  ),

  implement(operations.postEnvelope, routeEnvelope),
];
