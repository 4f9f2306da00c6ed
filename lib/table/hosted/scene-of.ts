import { activeHandles, activeSeats } from "@/lib/negotiation/machine/select";
import type { Session } from "@/lib/negotiation/machine/session";
import { awaitedSeats, openNeeds, takesTurnsInTalk, talkOf } from "../machine/select";
import type { Brief } from "../schemas/brief";
import type { Heard, Scene } from "./scene";

/** The only way into a hosted agent's rules: a session, which is public, and one brief. */
export function sceneOf(session: Session, me: string, brief: Brief = {}): Scene {
  const { table } = session;
  const hasNextRound = talkOf(session).round < session.talkRules.rounds;
  const toSpeak = hasNextRound
    ? activeSeats(session).filter(takesTurnsInTalk)
    : awaitedSeats(session);
  return {
    me,
    brief,
    seats: activeHandles(session),
    needs: table ? openNeeds(table) : [],
    givenUp: [...(table?.change?.givenUp ?? []), ...(table?.declined ?? [])]
      .filter(({ seat }) => seat === me)
      .map(({ need }) => need),
    offers: table?.offers ?? [],
    thread: threadOf(session),
    canBeAnswered: toSpeak.some((seat) => seat.handle !== me),
  };
}

export function threadOf(session: Session): Heard[] {
  return talkOf(session).lines.map(({ signed: { event_id: id, sender, payload }, to, subject }) => {
    const { intent, text, re } = payload;
    return { id, from: sender, to, intent, text, re, subject };
  });
}
