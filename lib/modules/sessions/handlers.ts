import { findMessages } from "@/lib/modules/messages";
import { requireChannel, requireRoom } from "@/lib/modules/rooms";
import { type Handlers, implement } from "@/lib/platform/operations/implement";
import { attachToLive } from "./attach";
import { awaitTurn } from "./await-turn";
import { castReply, explainBadReply } from "./cast-reply";
import { takeSeat } from "./join-session";
import { routeEnvelope } from "./l9/route-envelope";
import * as operations from "./operations";
import { readOwnPreferences, replaceOwnPreferences } from "./own-preferences";
import { HIDDEN_FROM_GUESTS } from "./schemas/tick";
import type { SessionsContext } from "./service";
import { spawn } from "./spawn-session";
import { steerSession } from "./steer-session";
import { findLatest, listHistory, requireSession } from "./store/find-session";
import { detailOf, emptyStatus, statusOf } from "./views/session";

export const negotiationHandlers: Handlers<SessionsContext> = [
  implement(operations.spawnSession, async (context, input, caller) =>
    spawn(context, await requireRoom(context, input.room), input, caller),
  ),

  implement(operations.attachToOptions, async (context, input, caller) =>
    attachToLive(context, await requireChannel(context, input.room), input, caller),
  ),

  implement(operations.joinSession, async (context, input, caller) =>
    takeSeat(context, await requireChannel(context, input.room), input, caller),
  ),

  implement(operations.getNegotiation, async (context, { room }) => {
    const stored = await findLatest(context.db.prisma, await requireChannel(context, room));
    return stored ? statusOf(stored) : emptyStatus(context.settings.negotiation);
  }),

  implement(operations.awaitNegotiation, async (context, input, caller) =>
    awaitTurn(context, await requireChannel(context, input.room), input, caller),
  ),

  implement(
    operations.replyToTick,
    async (context, { room, handle, ...reply }, caller) =>
      castReply(context, await requireChannel(context, room), { handle, reply }, caller),
    explainBadReply,
  ),

  implement(operations.startNegotiation, async (context, { room }) =>
    steerSession(context, await requireChannel(context, room), { type: "start" }),
  ),

  implement(operations.abortNegotiation, async (context, { room, reason }, { handle }) =>
    steerSession(context, await requireChannel(context, room), {
      type: "abort",
      by: handle,
      note: reason ?? undefined,
    }),
  ),

  implement(operations.decideNegotiation, async (context, { room, offer, allow_new }) =>
    steerSession(context, await requireChannel(context, room), {
      type: "decide",
      offer,
      allowNew: allow_new ?? undefined,
    }),
  ),

  implement(operations.dropSeat, async (context, { room, handle }) =>
    steerSession(context, await requireChannel(context, room), { type: "drop", handle }),
  ),

  implement(operations.getPreferences, async (context, { room, handle }, caller) => ({
    handle,
    preferences: await readOwnPreferences(
      context,
      await requireChannel(context, room),
      handle,
      caller,
    ),
  })),

  implement(operations.setPreferences, async (context, { room, ...seat }, caller) => {
    await replaceOwnPreferences(context, await requireChannel(context, room), seat, caller);
    return seat;
  }),

  implement(operations.listSessions, listHistory),

  implement(operations.getSession, async (context, { id, parent_room }, { grant }) => {
    const detail = detailOf(await requireSession(context, id, parent_room));
    // The prior is a memory of the room's.
    return grant?.role === "guest" ? { ...detail, team_prior: undefined } : detail;
  }),

  implement(operations.listSessionMessages, async (context, input, { grant }) => {
    const { id, parent_room, ...query } = input;
    const { channel } = await requireSession(context, id, parent_room);
    const mustHide = grant?.role === "guest" && query.exclude_type !== "coordination_*";
    return findMessages(
      context,
      channel,
      mustHide ? { ...query, exclude_type: HIDDEN_FROM_GUESTS } : query,
    );
  }),

  implement(operations.postEnvelope, routeEnvelope),
];
