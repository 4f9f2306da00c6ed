import { findPair } from "../agenda/agenda";
import { addIfRoom } from "../agenda/derive-agenda";
import { type Transition, withoutEffects } from "./events";
import { isFixed, titleOf } from "./select";
import type { Session } from "./session";

/** A choice that a model found in a seat's own words. */
export interface Finding {
  readonly handle: string;
  readonly issue: string;
  readonly option: string;
}

/** The prose is read once, between the start and the first round. */
export function hasUnreadProse(session: Session): boolean {
  const { phase, rounds, seats, proseReadBy } = session;
  const isOpening = phase === "mediating" && rounds.length === 0 && !isFixed(session);
  return isOpening && proseReadBy === undefined && seats.some((seat) => seat.intent);
}

/** Findings add to the seats' positions, and take the place of their sentences. */
export function addFindings(session: Session, findings: readonly Finding[]): Transition {
  if (!hasUnreadProse(session)) return withoutEffects(session);
  if (findings.length === 0) return withoutEffects({ ...session, proseReadBy: "rules" });

  const stated = session.agendaSource === "sentences" ? [] : session.agenda;
  const agenda = findings.reduce((all, one) => addIfRoom(all, [one.issue, one.option]), stated);
  const seats = session.seats.map((seat) => {
    const pairs = findings
      .filter(({ handle }) => handle === seat.handle)
      .map(({ issue, option }) => findPair(agenda, [issue, option]))
      .filter((pair) => pair !== undefined);
    return { ...seat, implied: Object.fromEntries(pairs.reverse()) };
  });
  const read: Session = {
    ...session,
    agenda,
    agendaSource: "positions",
    seats,
    proseReadBy: "model",
  };
  return withoutEffects({ ...read, opening: { topic: titleOf(read), agenda } });
}
