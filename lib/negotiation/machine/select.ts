import { issueNames } from "../agenda/agenda";
import { APPROACH, deriveAgenda } from "../agenda/derive-agenda";
import type { Offer } from "../mediator/situation";
import type { Answer } from "../schemas/reply";
import type { Stage, State } from "../schemas/session";
import type { Outcome, Round, Seat, Session } from "./session";

/** A session stays live until its outcome is announced, so that its files exist once it is over. */
export function stateOf({ phase, seats, rounds, outcome }: Session): State {
  if (phase === "done") return outcome?.assignments ? "complete" : "failed";
  if (phase === "mediating" || rounds.length > 0) return "negotiating";
  return seats.length > 0 ? "waiting" : "idle";
}

export function stageOf(session: Session): Stage {
  if (session.phase === "done") return "done";
  return stateOf(session) === "negotiating" ? "rounds" : "join";
}

export function isFixed(session: Session): boolean {
  return session.agendaSource === "spawn";
}

export function activeSeats(session: Session): Seat[] {
  return session.seats.filter((seat) => !seat.isDropped);
}

export function activeHandles(session: Session): string[] {
  return activeSeats(session).map((seat) => seat.handle);
}

export function answerOf(round: Round | undefined, handle: string): Answer | undefined {
  return round?.answers.find((answer) => answer.handle === handle);
}

/** The answers that count: those of seats that have not been dropped. */
export function votesOf(session: Session, round: Round): Answer[] {
  const handles = activeHandles(session);
  return round.answers.filter((answer) => handles.includes(answer.handle));
}

export function pendingReplies(session: Session): string[] {
  if (session.phase !== "answering") return [];
  return activeHandles(session).filter((handle) => !answerOf(session.rounds.at(-1), handle));
}

export function pendingJoins(session: Session): string[] {
  if (session.phase !== "joining") return [];
  const seated = activeHandles(session);
  return session.expect.filter((handle) => !seated.includes(handle));
}

export function waitingFor(session: Session): string[] {
  return [...pendingJoins(session), ...pendingReplies(session)];
}

/** The next round's offer, where a counter or a silence has left the mediator no choice. */
export function settledOffer(session: Session): { offer: Offer; proposer: string } | undefined {
  const round = session.rounds.at(-1);
  if (round?.result === "timed_out" || round?.result === "countered") {
    const counter = votesOf(session, round).find((answer) => answer.offer);
    if (counter?.offer) return { offer: counter.offer, proposer: counter.handle };
  }
  return round?.result === "timed_out" ? round : undefined;
}

/** Undefined only for a session that nothing has named yet. */
export function topicOf(session: Session): string | undefined {
  if (session.topic !== undefined) return session.topic;
  const isUnnamed = session.seats.every((seat) => !seat.intent && !seat.position);
  if (session.agenda.length === 0 && isUnnamed) return undefined;

  const { agenda, agendaSource } = session.agendaSource ? session : deriveAgenda(session.seats);
  const approach = agenda.find((issue) => issue.name === APPROACH);
  if (agendaSource === "sentences" && approach) return approach.options[0];
  return issueNames(agenda)
    .sort((a, b) => a.localeCompare(b, "en"))
    .join(", ");
}

export function titleOf(session: Session): string {
  return topicOf(session) ?? "untitled";
}

export function latestRound({ rounds }: Session): Round {
  const round = rounds.at(-1);
  if (!round) throw new Error("The session has had no round.");
  return round;
}

export function outcomeOf({ outcome }: Session): Outcome {
  if (!outcome) throw new Error("The session has not ended.");
  return outcome;
}

/** The last of `rounds` that the seat answered. */
export function lastAnswered(rounds: readonly Round[], handle: string): Round | undefined {
  return rounds.findLast((round) => answerOf(round, handle));
}
