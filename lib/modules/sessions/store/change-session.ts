import { randomBytes } from "node:crypto";
import { MEDIATOR_HANDLE } from "@/lib/modules/access/contract";
import { type NewMessage, recordMessages } from "@/lib/modules/messages";
import type { Room } from "@/lib/modules/rooms";
import type { Transaction } from "@/lib/platform/bus/bus";
import { sessionChanged } from "../events";
import { intentEnvelope, replyEnvelope, tickEnvelope } from "../l9/envelopes";
import type { Effect, SessionEvent } from "../machine/events";
import {
  activeHandles,
  activeSeats,
  answerOf,
  latestRound,
  stateOf,
  titleOf,
} from "../machine/select";
import type { Session } from "../machine/session";
import { step } from "../machine/step";
import type { SessionsContext } from "../service";
import { isHosted } from "../table/machine/select";
import { followUp } from "../table/store/follow-up";
import { publishTable, sendUnsaid } from "../table/store/publish-table";
import { consensusOf } from "../views/consensus";
import { agendaView, positionOf } from "../views/parts";
import { tickOf } from "../views/tick";
import { fromRow, type StoredSession, toColumns } from "./stored-session";

/** A transaction in which no other, on any server, changes the room's sessions. */
export async function withSessions<T>(
  context: SessionsContext,
  room: Room,
  work: (tx: Transaction) => Promise<T>,
): Promise<T> {
  await context.downtime.settle();

  return context.bus.transact(async (tx) => {
    // The embedded database runs one transaction at a time.
    if (context.db.kind === "postgres") {
      await tx.db.$executeRaw`SELECT 1 FROM rooms WHERE id = ${room.id}::uuid FOR NO KEY UPDATE`;
    }
    return work(tx);
  });
}

export async function insertSession(
  tx: Transaction,
  room: Room,
  session: Session,
): Promise<StoredSession> {
  const now = Date.now();
  const row = await tx.db.session.create({
    data: {
      ...toColumns(session, now),
      roomId: room.id,
      shortId: await freeShortId(tx),
      createdAt: new Date(now),
    },
  });
  const stored = fromRow(room, row);
  publishChange(tx, stored);
  publishTable(tx, undefined, stored);
  return stored;
}

/** Steps the machine. The new state, its messages and what follows from it all commit together. */
export async function applyEvent(
  tx: Transaction,
  stored: StoredSession,
  event: SessionEvent,
): Promise<StoredSession> {
  let next = stored;
  for (let events = [event]; events.length > 0; events = await followUp(tx.db, next)) {
    for (const each of events) next = await applyOne(tx, next, each);
  }
  if (next !== stored) publishTable(tx, stored, next);
  return next;
}

async function applyOne(
  tx: Transaction,
  stored: StoredSession,
  event: SessionEvent,
): Promise<StoredSession> {
  const now = Date.now();
  const { session, effects } = step(stored.session, event, now);
  if (session === stored.session) return stored;

  const next = { ...stored, session, revision: stored.revision + 1 };
  await tx.db.session.updateMany({
    where: { id: next.id },
    data: {
      ...toColumns(session, now),
      revision: { increment: 1 },
      backdrop: next.backdrop && JSON.stringify(next.backdrop),
    },
  });
  for (const effect of effects) await postEffect(tx, next, effect);
  publishChange(tx, next);
  return next;
}

export function publishChange(tx: Transaction, { id, channel, session }: StoredSession): void {
  const room = channel.room.name;
  const change = { room_name: room, session_id: id, state: stateOf(session) };
  tx.publish(sessionChanged.entry(change, { sessionId: id }));
}

/** Starts with a letter, so that no shell, YAML or JSON reader takes it for a number. */
async function freeShortId(tx: Transaction): Promise<string> {
  for (;;) {
    const shortId = randomBytes(4).toString("hex");
    if (/^[a-f]/.test(shortId) && (await tx.db.session.count({ where: { shortId } })) === 0) {
      return shortId;
    }
  }
}

/** Tells the room what the machine did, as `coordination_*` messages. */
async function postEffect(tx: Transaction, stored: StoredSession, effect: Effect): Promise<void> {
  if (effect.type === "talk_closed") await sendUnsaid(tx, stored);
  await recordMessages(tx, stored.channel, messagesFor(stored, effect));
}

function messagesFor(stored: StoredSession, effect: Effect): NewMessage[] {
  const { session, channel } = stored;
  switch (effect.type) {
    case "joined":
      return session.seats
        .filter((seat) => seat.handle === effect.handle)
        .map((seat) => message("join", { session: channel.name, ...positionOf(seat) }));
    case "dropped":
      return [message("drop", { session: channel.name, handle: effect.handle })];
    case "started":
      return [startMessage(stored)];
    case "talk_closed":
      return [];
    case "round_opened":
      return activeSeats(session)
        .filter((seat) => !(session.table && isHosted(seat)))
        .map(({ handle }) => tickMessage(stored, handle));
    case "replied":
      return [replyMessage(stored, effect.handle)];
    case "announced": {
      const audience = session.seats.map((seat) => seat.handle);
      return [{ ...message("consensus", consensusOf(stored)), audience }];
    }
  }
}

function startMessage(stored: StoredSession): NewMessage {
  const { session, channel } = stored;
  return message("start", {
    session: channel.name,
    topic: titleOf(session),
    participants: activeHandles(session),
    ...agendaView(session),
    l9: intentEnvelope(stored),
  });
}

function tickMessage(stored: StoredSession, handle: string): NewMessage {
  const l9 = tickEnvelope(stored, latestRound(stored.session), handle);
  const tick = message("tick", { payload: tickOf(stored, handle), l9 });
  return { ...tick, recipient: handle, audience: [handle] };
}

function replyMessage(stored: StoredSession, handle: string): NewMessage {
  const round = latestRound(stored.session);
  const payload = { session: stored.channel.name, round: round.number, ...answerOf(round, handle) };
  const l9 = replyEnvelope(stored, round, handle);
  return { ...message("reply", { payload, l9 }), sender: handle };
}

function message(kind: string, content: object): NewMessage {
  const type = `coordination_${kind}`;
  return { sender: MEDIATOR_HANDLE, type, content: JSON.stringify(content) };
}
