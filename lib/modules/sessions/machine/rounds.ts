import { MEDIATOR_HANDLE } from "@/lib/modules/access/contract";
import type { Mediation } from "../mediator/situation";
import type { RoundResult } from "../schemas/session";
import { adoptAttachments, isAmended } from "./attaching";
import { end } from "./ending";
import { type Transition, withoutEffects } from "./events";
import { adoptOffer } from "./offers";
import { activeHandles, pendingReplies, settledOffer, votesOf } from "./select";
import { PERSON_WAIT_S, type Round, type Session } from "./session";

export function openRound(session: Session, mediation: Mediation, now: number): Transition {
  if (session.phase !== "mediating") return withoutEffects(session);
  if (mediation.kind === "no_overlap") {
    return end(session, { reason: "no_overlap", conflicts: mediation.issues }, now);
  }
  const tabled = settledOffer(session) ?? { offer: mediation.offer, proposer: MEDIATOR_HANDLE };
  const round: Round = {
    number: session.rounds.length + 1,
    offer: tabled.offer,
    proposer: tabled.proposer,
    mayCounter: mediation.mayCounter,
    openedAt: now,
    asked: activeHandles(session),
    answers: [],
    silent: [],
  };
  const opened: Session = {
    ...adoptOffer(session, round.offer),
    phase: "answering",
    rounds: [...session.rounds, round],
  };
  return { session: restartWatchdog(opened, now), effects: [{ type: "round_opened" }] };
}

export function withLatestRound(session: Session, round: Round): Session {
  return { ...session, rounds: session.rounds.with(-1, round) };
}

/** After a reply or a drop: closes the round if nobody owes an answer, else gives them more time. */
export function continueRound(session: Session, round: Round, now: number): Transition {
  const current = withLatestRound(session, round);
  if (pendingReplies(current).length > 0) return withoutEffects(restartWatchdog(current, now));
  return closeRound(current, round, now);
}

/** Whoever has not answered by now is silent. */
export function closeRound(session: Session, round: Round, now: number): Transition {
  const silent = pendingReplies(session);
  const result = silent.length > 0 ? "timed_out" : resultOf(session, round);
  const closed = withLatestRound(adoptAttachments(session), { ...round, silent, result });

  if (result === "agreed") return end(closed, { reason: "agreed", assignments: round.offer }, now);
  if (result === "timed_out" && wasSilentBefore(session)) {
    return end(closed, { reason: "silent" }, now);
  }
  if (round.number >= session.rules.n_steps) {
    return end(closed, { reason: "budget_exhausted" }, now);
  }
  return withoutEffects({ ...closed, phase: "mediating", deadline: undefined });
}

function resultOf(session: Session, round: Round): RoundResult {
  const actions = votesOf(session, round).map((answer) => answer.action);
  if (actions.every((action) => action === "accept")) {
    return isAmended(session, round.offer) ? "amended" : "agreed";
  }
  return actions.includes("counter_offer") ? "countered" : "rejected";
}

/** The silence of a seat that has since been dropped is not held against the rest. */
function wasSilentBefore(session: Session): boolean {
  const handles = activeHandles(session);
  return session.rounds.at(-2)?.silent.some((handle) => handles.includes(handle)) ?? false;
}

function restartWatchdog(session: Session, now: number): Session {
  const pending = pendingReplies(session);
  const awaitsPerson = session.seats.some((seat) => seat.isPerson && pending.includes(seat.handle));
  const seconds = Math.max(session.rules.round_timeout_s, awaitsPerson ? PERSON_WAIT_S : 0);
  return { ...session, deadline: now + seconds * 1000 };
}
