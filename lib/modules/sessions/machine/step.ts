import { HallError } from "@/lib/platform/errors/hall-error";
import { expireStage, forgetSeat, goOnWithout } from "../table/machine/stages";
import { stepTable } from "../table/machine/step-table";
import { adoptAttachments, attach } from "./attaching";
import { alreadyEnded, announce, decide, end } from "./ending";
import { after, type SessionEvent, type Transition, withoutEffects } from "./events";
import { join, start } from "./joining";
import { addFindings } from "./prose";
import { reply } from "./replying";
import { closeRound, continueRound, openRound } from "./rounds";
import { activeHandles, pendingJoins } from "./select";
import type { Session } from "./session";

/**
 * The whole state machine. It is pure, and throws a `HallError` for an event that it refuses.
 *
 *     joining → talking → mediating ⇄ answering → recording → done
 *
 * While `mediating`, feed it `mediate(situationOf(…))` as a `mediated` event. Once `deadline` has
 * passed, feed it `clock`. From `recording` on, `outcome` says how it ended. A session with
 * needs has other stages in place of the rounds: see `stepTable`.
 */
export function step(session: Session, event: SessionEvent, now: number): Transition {
  switch (event.type) {
    case "join":
      return join(session, event, now);
    case "attach":
      return attach(stillOpen(session), event);
    case "start":
      return start(stillOpen(session), now);
    case "prose_read":
      return addFindings(session, event.findings);
    case "mediated":
      return openRound(session, event.mediation, now);
    case "reply":
      return reply(session, event, now);
    case "clock":
      return expire(session, now);
    case "downtime":
      return withoutEffects(postpone(session, event.since, event.ms));
    case "drop":
      return drop(stillOpen(session), event.handle, now);
    case "decide":
      return decide(adoptAttachments(stillOpen(session)), event, now);
    case "abort":
      return end(stillOpen(session), { reason: "aborted", by: event.by, note: event.note }, now);
    case "recorded":
      return announce(session, event.records);
    case "advance":
      if (session.phase !== "joining") return stepTable(session, event, now);
      return (event.from ?? "join") === "join" ? start(session, now) : withoutEffects(session);
    default:
      return stepTable(session, event, now);
  }
}

function expire(session: Session, now: number): Transition {
  if (session.deadline === undefined || now < session.deadline) return withoutEffects(session);
  if (session.phase === "joining") return start(session, now);
  const round = session.rounds.at(-1);
  return round ? closeRound(session, round, now) : expireStage(session, now);
}

/** Time in which the Hall was down counts against no seat, nor against the window's longest span. */
function postpone(session: Session, since: number, ms: number): Session {
  const { deadline, window, phase } = session;
  if (deadline === undefined || deadline <= since) return session;

  const moved = window && { openedAt: window.openedAt + ms, endsAt: window.endsAt + ms };
  return { ...session, deadline: deadline + ms, window: phase === "joining" ? moved : window };
}

function stillOpen(session: Session): Session {
  if (session.outcome) throw alreadyEnded();
  return session;
}

function drop(session: Session, handle: string, now: number): Transition {
  const known = [...activeHandles(session), ...pendingJoins(session)];
  if (!known.includes(handle)) {
    const seats = known.length > 0 ? `Its seats are ${known.join(", ")}.` : "Nobody has joined.";
    throw new HallError("not_found", `${handle} has no seat in this session. ${seats}`, {
      code: "seat_not_found",
      seats: known,
    });
  }
  const leave = session.phase === "joining" ? leaveBeforeStart : leaveRounds;
  return after({ type: "dropped", handle }, leave(session, handle, now));
}

/** Leaves no trace, so the agent may join again. */
function leaveBeforeStart(session: Session, handle: string, now: number): Transition {
  const next = {
    ...forgetSeat(session, handle),
    seats: session.seats.filter((seat) => seat.handle !== handle),
    expect: session.expect.filter((expected) => expected !== handle),
  };
  const wasLastAwaited = pendingJoins(session).length > 0 && pendingJoins(next).length === 0;
  return wasLastAwaited && next.seats.length >= 2 ? start(next, now) : withoutEffects(next);
}

function leaveRounds(session: Session, handle: string, now: number): Transition {
  const seats = session.seats.map((seat) =>
    seat.handle === handle ? { ...seat, isDropped: true, droppedAt: now } : seat,
  );
  const next = { ...session, seats };
  if (activeHandles(next).length < 2) return end(next, { reason: "not_enough_agents" }, now);
  const round = next.rounds.at(-1);
  if (!round || next.phase !== "answering") return goOnWithout(next, handle, now);

  // A hosted agent accepts only a round that is lost, and without this seat it may not be.
  const answers = round.answers.filter(
    (answer) => !(answer.by_agent && answer.action === "accept"),
  );
  return continueRound(next, { ...round, answers }, now);
}
