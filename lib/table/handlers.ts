import { HallError } from "@/lib/errors/hall-error";
import { steer } from "@/lib/negotiation/steer-session";
import { findLatest } from "@/lib/negotiation/store/find-session";
import type { StoredSession } from "@/lib/negotiation/store/stored-session";
import { implement } from "@/lib/operations/implement";
import { requireChannel } from "@/lib/rooms/channel";
import type { Hall } from "@/lib/runtime/hall";
import { actAsSeat, offerEvent } from "./act-at-table";
import { closeForGood, startChange } from "./change-table";
import { invite, readInvite, seatPerson } from "./invites";
import * as operations from "./operations";
import { askAgentToSay, readMe, saveBrief } from "./own-seat";
import { sayAsSeat, takeSignedLine } from "./say-line";
import { findHeldSeats } from "./store/identify";
import { signedLinesOf } from "./store/signers";
import { tableView } from "./views/table";
import { emptyTalk, talkView } from "./views/talk";

async function requireShown(hall: Hall, room: string): Promise<StoredSession> {
  const stored = await findLatest(hall.db.prisma, await requireChannel(hall, room));
  if (stored) return stored;
  throw new HallError("not_found", `Room "${room}" has had no session. Spawn one first.`, {
    code: "no_session",
  });
}

export const tableHandlers = [
  implement(operations.getTable, async (hall, { room }) =>
    tableView(await requireShown(hall, room)),
  ),

  implement(operations.createInvite, async (hall, { room }) =>
    invite(hall, await requireChannel(hall, room)),
  ),

  implement(operations.getInvite, (hall, { code }, caller) => readInvite(hall, code, caller)),

  implement(operations.acceptInvite, seatPerson),

  implement(operations.getOwnSeat, async (hall, { room }, caller) => {
    const held = await findHeldSeats(hall.db.prisma, await requireShown(hall, room), caller);
    return { handle: held.byKey ?? held.byCookie ?? null };
  }),

  implement(operations.getMe, async (hall, { room, handle }, caller) =>
    readMe(hall, { channel: await requireChannel(hall, room), handle, caller }),
  ),

  implement(operations.putBrief, async (hall, { room, handle, ...brief }, caller) =>
    saveBrief(hall, { channel: await requireChannel(hall, room), handle, caller }, brief),
  ),

  implement(operations.askToSay, async (hall, { room, handle, text }, caller) =>
    askAgentToSay(hall, { channel: await requireChannel(hall, room), handle, caller }, text),
  ),

  implement(operations.offerOnNeed, async (hall, input, caller) =>
    tableView(await actAsSeat(hall, input, caller, (actor) => offerEvent(input, actor))),
  ),

  implement(operations.markReady, async (hall, input, caller) => {
    const ready = { type: "ready", stage: input.stage ?? undefined } as const;
    return tableView(await actAsSeat(hall, input, caller, ({ handle }) => ({ ...ready, handle })));
  }),

  implement(operations.advanceTable, async (hall, { room, from }) =>
    tableView(
      await steer(hall, await requireChannel(hall, room), {
        type: "advance",
        from: from ?? undefined,
      }),
    ),
  ),

  implement(operations.getTalk, async (hall, { room }) => {
    const stored = await findLatest(hall.db.prisma, await requireChannel(hall, room));
    return stored ? talkView(stored) : emptyTalk(hall.settings.talk.rounds);
  }),

  implement(operations.sayLine, async (hall, input, caller) =>
    sayAsSeat(hall, await requireChannel(hall, input.room), input, caller),
  ),

  implement(operations.passTurn, async (hall, input, caller) =>
    talkView(await actAsSeat(hall, input, caller, ({ handle }) => ({ type: "pass", handle }))),
  ),

  implement(operations.postSignedLine, async (hall, { room, ...envelope }) =>
    takeSignedLine(hall, await requireChannel(hall, room), envelope),
  ),

  implement(operations.getSignedLines, async (hall, { room }) =>
    signedLinesOf(hall.db.prisma, await requireShown(hall, room)),
  ),

  implement(operations.commitToPlan, async (hall, input, caller) => {
    const commit = { type: "commit", plan: input.plan } as const;
    return tableView(await actAsSeat(hall, input, caller, ({ handle }) => ({ ...commit, handle })));
  }),

  implement(operations.changeNeed, async (hall, input, caller) =>
    tableView(await startChange(hall, await requireChannel(hall, input.room), input, caller)),
  ),

  implement(operations.closeTable, async (hall, { room }) =>
    tableView(await closeForGood(hall, await requireChannel(hall, room))),
  ),
];
