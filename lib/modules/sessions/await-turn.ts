import type { Channel } from "@/lib/modules/rooms";
import { longPoll } from "@/lib/platform/bus/follow";
import type { Caller } from "@/lib/platform/operations/caller";
import {
  activeHandles,
  activeSeats,
  pendingReplies,
  stageOf,
  stateOf,
  titleOf,
  waitingFor,
} from "./machine/select";
import { readBackdrop } from "./read-backdrop";
import type { AwaitResult, Tick, Waiting } from "./schemas/tick";
import type { SessionsContext } from "./service";
import { findLatest } from "./store/find-session";
import { readSuggestion } from "./store/seat-secrets";
import type { StoredSession } from "./store/stored-session";
import { awaitedAgents } from "./table/machine/select";
import { tableView } from "./table/views/table";
import { talkView } from "./table/views/talk";
import { consensusOf } from "./views/consensus";
import { agendaView, positionOf, timeOrNull } from "./views/parts";
import { tickOf } from "./views/tick";

/** The long poll. It wakes only for a message that is addressed to this handle. */
export function awaitTurn(
  context: SessionsContext,
  channel: Channel,
  { handle, timeout_s: timeoutS }: { handle: string; timeout_s: number },
  caller: Caller,
): Promise<AwaitResult> {
  return longPoll(context.bus, {
    filter: { room: channel.room.name, handle },
    timeoutS,
    signal: caller.signal,
    read: () => readTurn(context, channel, handle, caller),
    isAnswer: (result) => result.type !== "waiting" || result.to_offer !== undefined,
  });
}

/** The tick, with the mediator's suggestion for a caller who holds the seat's key. */
export async function ownTick(
  context: SessionsContext,
  stored: StoredSession,
  handle: string,
  { seatKey }: Caller,
): Promise<Tick> {
  // A Table makes its plans with no move by the mediator, which is when a backdrop is stored.
  const backdrop = stored.backdrop ?? (await readBackdrop(context, stored));
  const tick = tickOf({ ...stored, backdrop }, handle);
  if (!tick.can_counter_offer) return tick;
  const seat = { sessionId: stored.id, handle };
  return { ...tick, suggested_offer: await readSuggestion(context.db.prisma, seat, seatKey) };
}

async function readTurn(
  context: SessionsContext,
  channel: Channel,
  handle: string,
  caller: Caller,
): Promise<AwaitResult> {
  const { prisma } = context.db;
  const joined = await findLatest(prisma, channel, { seats: { some: { handle } } });
  if (joined?.session.phase === "done") return { type: "consensus", ...consensusOf(joined) };
  const isAwaited = joined !== undefined && awaitedAgents(joined.session).includes(handle);
  if (isAwaited && joined.session.phase === "talking") return talkTurn(joined);
  const isToCommit = isAwaited && joined.session.phase === "committing";
  if (joined && (isToCommit || pendingReplies(joined.session).includes(handle))) {
    return { type: "tick", ...(await ownTick(context, joined, handle, caller)) };
  }

  const stored = joined ?? (await findLatest(prisma, channel));
  return {
    type: "waiting",
    state: stored ? stateOf(stored.session) : "idle",
    stage: stored ? stageOf(stored.session) : "join",
    to_offer: isAwaited ? offersSoFar(joined) : undefined,
    waiting_for: stored ? waitingFor(stored.session) : [],
    session: stored?.channel.name ?? null,
    seated: stored !== undefined && activeHandles(stored.session).includes(handle),
    deadline: timeOrNull(stored?.session.deadline),
  };
}

function talkTurn(stored: StoredSession): AwaitResult {
  const { session } = stored;
  return {
    type: "talk",
    ...talkView(stored),
    topic: titleOf(session),
    positions: activeSeats(session).map(positionOf),
    ...agendaView(session),
    offers: session.table?.offers.slice(),
  };
}

function offersSoFar(stored: StoredSession): Waiting["to_offer"] {
  const { needs, offers, slots, change } = tableView(stored);
  return { needs, offers, slots, change };
}
