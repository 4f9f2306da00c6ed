import { issueNames } from "../agenda/agenda";
import { APPROACH, deriveAgenda } from "../agenda/derive-agenda";
import type { Offer } from "../mediator/situation";
import type { Answer } from "../schemas/reply";
import type { State } from "../schemas/session";
import { awaitedSeats, commitRound } from "../table/machine/select";
import type { Stage } from "../table/schemas/table";
import type { Outcome, Phase, Round, Seat, Session } from "./session";

const STAGES: Readonly<Record<Exclude<Phase, "recording">, Stage>> = {
  joining: "join",
  briefing: "brief",
  offering: "offers",
  comparing: "offers",
  talking: "talk",
  planning: "commit",
  committing: "commit",
  mediating: "rounds",
  answering: "rounds",
  done: "done",
};

/** A session stays live until its outcome is announced, so that its files exist once it is over. */
export function stateOf(session: Session): State {
  if (session.phase === "done") return session.outcome?.assignments ? "complete" : "failed";
  if (stageOf(session) !== "join") return "negotiating";
  return session.seats.length > 0 ? "waiting" : "idle";
}

/** While its records are written, a session is still in the stage in which it ended. */
export function stageOf({ phase, rounds, table, talk }: Session): Stage {
  if (phase !== "recording") return STAGES[phase];
  if (rounds.length > 0) return "rounds";
  const entered = table?.history.findLast((moment) => moment.type === "stage");
  return entered?.stage ?? (talk?.round ? "talk" : "join");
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
  const inStage = awaitedSeats(session).map((seat) => seat.handle);
  return [...pendingJoins(session), ...inStage, ...pendingReplies(session)];
}

/** The next round's offer, where a counter, a silence or new terms have left the mediator no choice. */
export function settledOffer(session: Session): { offer: Offer; proposer: string } | undefined {
  const round = session.rounds.at(-1);
  if (round?.result === "timed_out" || round?.result === "countered") {
    const counter = votesOf(session, round).find((answer) => answer.offer);
    if (counter?.offer) return { offer: counter.offer, proposer: counter.handle };
  }
  return round?.result === "timed_out" || round?.result === "amended" ? round : undefined;
}

/** Undefined only for a session that nothing has named yet. */
export function topicOf(session: Session): string | undefined {
  if (session.topic !== undefined) return session.topic;
  const isUnnamed = session.seats.every((seat) => !seat.intent && !seat.position);
  if (session.agenda.length === 0 && isUnnamed) return undefined;

  const { agenda, agendaSource } = session.agendaSource ? session : deriveAgenda(session);
  const approach = agenda.find((issue) => issue.name === APPROACH);
  if (agendaSource === "sentences" && approach) return approach.options[0];
  return issueNames(agenda)
    .sort((a, b) => a.localeCompare(b, "en"))
    .join(", ");
}

export function titleOf(session: Session): string {
  return topicOf(session) ?? "untitled";
}

/** The rounds as ticks and envelopes know them, in which a Table's Commit stage is one. */
export function roundsOf(session: Session): readonly Round[] {
  const round = commitRound(session);
  return round ? [round] : session.rounds;
}

export function latestRound(session: Session): Round {
  const round = roundsOf(session).at(-1);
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
