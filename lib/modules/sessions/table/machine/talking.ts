import { after, type Transition, withoutEffects } from "../../machine/events";
import { activeSeats } from "../../machine/select";
import type { Session } from "../../machine/session";
import { startPlanning } from "./committing";
import { enter, requireSeated, withTalk } from "./edit";
import { awaitedAgents, awaitedSeats, isAtTable, takesTurnsInTalk, talkOf } from "./select";

/** Skipped in the same step when there is no seat that it would wait for or drive. */
export function openTalk(session: Session, now: number): Transition {
  const isWanted = session.talkRules.rounds > 0 && activeSeats(session).some(takesTurnsInTalk);
  return isWanted ? openRound(enter(session, "talking", now), now) : closeTalk(session, now);
}

function openRound(session: Session, now: number): Transition {
  const opened = withTalk(session, { round: talkOf(session).round + 1, done: [], isAlive: false });
  return withoutEffects({ ...opened, deadline: now + session.talkRules.wait_s * 1000 });
}

/** Ends the seat's turn. Outside the talk, or a second time, it does nothing. */
export function pass(session: Session, handle: string, now: number): Transition {
  const seat = requireSeated(session, handle);
  if (session.phase !== "talking") return withoutEffects(session);
  const done = [...talkOf(session).done, handle];
  return continueTalk(
    awaitedSeats(session).includes(seat) ? withTalk(session, { done }) : session,
    now,
  );
}

/** The wait has run out for outside agents. Hosted ones still get their turns. */
export function stopWaiting(session: Session, now: number): Transition {
  const done = [...talkOf(session).done, ...awaitedAgents(session)];
  return continueTalk({ ...withTalk(session, { done }), deadline: undefined }, now);
}

/** A sentence that waits to be said earns another round, as a spoken line does. */
export function keepAlive(session: Session): Transition {
  return withoutEffects(
    session.phase === "talking" ? withTalk(session, { isAlive: true }) : session,
  );
}

export function continueTalk(session: Session, now: number): Transition {
  if (awaitedSeats(session).length > 0) {
    // A seat that its own agent took over after the wait ran out gets a wait of its own.
    const isUnbounded = session.deadline === undefined && awaitedAgents(session).length > 0;
    return withoutEffects(
      isUnbounded ? { ...session, deadline: now + session.talkRules.wait_s * 1000 } : session,
    );
  }
  const { round, isAlive } = talkOf(session);
  const hasNext =
    isAlive && round < session.talkRules.rounds && activeSeats(session).some(takesTurnsInTalk);
  return hasNext ? openRound(session, now) : closeTalk(session, now);
}

export function closeTalk(session: Session, now: number): Transition {
  const next = session.table
    ? startPlanning(session, now)
    : withoutEffects({ ...session, phase: "mediating", deadline: undefined });
  return isAtTable(session) ? after({ type: "talk_closed" }, next) : next;
}
