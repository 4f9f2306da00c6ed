import type { Transaction } from "@/lib/bus/bus";
import { MEDIATOR_HANDLE } from "@/lib/messages/message";
import { type NewMessage, recordMessages } from "@/lib/messages/record-message";
import { isHosted } from "@/lib/table/machine/select";
import { sendUnsaid } from "@/lib/table/store/publish-table";
import { intentEnvelope, replyEnvelope, tickEnvelope } from "../l9/envelopes";
import type { Effect } from "../machine/events";
import { activeHandles, activeSeats, answerOf, latestRound, titleOf } from "../machine/select";
import { consensusOf } from "../views/consensus";
import { agendaView, positionOf } from "../views/parts";
import { tickOf } from "../views/tick";
import type { StoredSession } from "./stored-session";

/** Tells the room what the machine did, as `coordination_*` messages. */
export async function postEffect(
  tx: Transaction,
  stored: StoredSession,
  effect: Effect,
): Promise<void> {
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
