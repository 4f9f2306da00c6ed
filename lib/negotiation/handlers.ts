import { HIDDEN_FROM_GUESTS } from "@/lib/auth/keep-feed";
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

  implement(operations.getSession, async (hall, { id, parent_room }, { grant }) => {
    const detail = detailOf(await requireSession(hall, id, parent_room));
    // The prior is a memory of the room's.
    return grant?.role === "guest" ? { ...detail, team_prior: undefined } : detail;
  }),

  implement(operations.listSessionMessages, async (hall, input, { grant }) => {
    const { id, parent_room, ...query } = input;
    const { channel } = await requireSession(hall, id, parent_room);
    const mustHide = grant?.role === "guest" && query.exclude_type !== "coordination_*";
    return findMessages(
      hall,
      channel,
      mustHide ? { ...query, exclude_type: HIDDEN_FROM_GUESTS } : query,
    );
  }),

  implement(operations.postEnvelope, routeEnvelope),
];
