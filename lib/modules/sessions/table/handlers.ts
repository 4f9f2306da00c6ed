import { requireChannel } from "@/lib/modules/rooms";
import { HallError } from "@/lib/platform/errors/hall-error";
import { type Handlers, implement } from "@/lib/platform/operations/implement";
import type { SessionsContext } from "../service";
import { steer } from "../steer-session";
import { findLatest } from "../store/find-session";
import type { StoredSession } from "../store/stored-session";
import { actAsSeat, offerEvent } from "./act-at-table";
import { closeForGood, startChange } from "./change-table";
import { invite, readInvite, seatPerson } from "./invites";
import * as operations from "./operations";
import { inferWishes, readMe, saveBrief } from "./own-seat";
import { askAgentToSay } from "./say-box";
import { sayAsSeat, takeSignedLine } from "./say-line";
import { findHeldSeats } from "./store/identify";
import { signedLinesOf } from "./store/signers";
import { tableView } from "./views/table";
import { emptyTalk, talkView } from "./views/talk";

async function requireShown(context: SessionsContext, room: string): Promise<StoredSession> {
  const stored = await findLatest(context.db.prisma, await requireChannel(context, room));
  if (stored) return stored;
  throw new HallError("not_found", `Room "${room}" has had no session. Spawn one first.`, {
    code: "no_session",
  });
}

export const tableHandlers: Handlers<SessionsContext> = [
  implement(operations.getTable, async (context, { room }) =>
    tableView(await requireShown(context, room)),
  ),

  implement(operations.createInvite, async (context, { room }) =>
    invite(context, await requireChannel(context, room)),
  ),

  implement(operations.getInvite, (context, { code }, caller) => readInvite(context, code, caller)),

  implement(operations.acceptInvite, seatPerson),

  implement(operations.getOwnSeat, async (context, { room }, caller) => {
    const held = await findHeldSeats(context.db.prisma, await requireShown(context, room), caller);
    return { handle: held.byKey ?? held.byCookie ?? null };
  }),

  implement(operations.getMe, async (context, { room, handle }, caller) =>
    readMe(context, { channel: await requireChannel(context, room), handle, caller }),
  ),

  implement(operations.putBrief, async (context, { room, handle, ...brief }, caller) =>
    saveBrief(context, { channel: await requireChannel(context, room), handle, caller }, brief),
  ),

  implement(operations.previewBrief, async (context, { room, handle, ...brief }, caller) => {
    const request = { channel: await requireChannel(context, room), handle, caller };
    return { inferred: await inferWishes(context, request, brief) };
  }),

  implement(operations.askToSay, async (context, { room, handle, text }, caller) =>
    askAgentToSay(context, { channel: await requireChannel(context, room), handle, caller }, text),
  ),

  implement(operations.offerOnNeed, async (context, input, caller) =>
    tableView(await actAsSeat(context, input, caller, (actor) => offerEvent(input, actor))),
  ),

  implement(operations.markReady, async (context, input, caller) => {
    const ready = { type: "ready", stage: input.stage ?? undefined } as const;
    return tableView(
      await actAsSeat(context, input, caller, ({ handle }) => ({ ...ready, handle })),
    );
  }),

  implement(operations.advanceTable, async (context, { room, from }) =>
    tableView(
      await steer(context, await requireChannel(context, room), {
        type: "advance",
        from: from ?? undefined,
      }),
    ),
  ),

  implement(operations.getTalk, async (context, { room }) => {
    const stored = await findLatest(context.db.prisma, await requireChannel(context, room));
    return stored ? talkView(stored) : emptyTalk(context.settings.talk.rounds);
  }),

  implement(operations.sayLine, async (context, input, caller) =>
    sayAsSeat(context, await requireChannel(context, input.room), input, caller),
  ),

  implement(operations.passTurn, async (context, input, caller) =>
    talkView(await actAsSeat(context, input, caller, ({ handle }) => ({ type: "pass", handle }))),
  ),

  implement(operations.postSignedLine, async (context, { room, ...envelope }) =>
    takeSignedLine(context, await requireChannel(context, room), envelope),
  ),

  implement(operations.getSignedLines, async (context, { room }) =>
    signedLinesOf(context.db.prisma, await requireShown(context, room)),
  ),

  implement(operations.commitToPlan, async (context, input, caller) => {
    const commit = { type: "commit", plan: input.plan } as const;
    return tableView(
      await actAsSeat(context, input, caller, ({ handle }) => ({ ...commit, handle })),
    );
  }),

  implement(operations.changeNeed, async (context, input, caller) =>
    tableView(await startChange(context, await requireChannel(context, input.room), input, caller)),
  ),

  implement(operations.closeTable, async (context, { room }) =>
    tableView(await closeForGood(context, await requireChannel(context, room))),
  ),
];
