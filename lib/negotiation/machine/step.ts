import { expireStage } from "@/lib/table/machine/stages";
import { stepTable } from "@/lib/table/machine/step-table";
import { drop } from "./dropping";
import { alreadyEnded, announce, decide, end } from "./ending";
import { quietly, type SessionEvent, type Transition } from "./events";
import { join, start } from "./joining";
import { addFindings } from "./prose";
import { reply } from "./replying";
import { closeRound, openRound } from "./rounds";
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
    case "drop":
      return drop(stillOpen(session), event.handle, now);
    case "decide":
      return decide(stillOpen(session), event, now);
    case "abort":
      return end(stillOpen(session), { reason: "aborted", by: event.by, note: event.note }, now);
    case "recorded":
      return announce(session, event.records);
    case "advance":
      if (session.phase !== "joining") return stepTable(session, event, now);
      return (event.from ?? "join") === "join" ? start(session, now) : quietly(session);
    default:
      return stepTable(session, event, now);
  }
}

function expire(session: Session, now: number): Transition {
  if (session.deadline === undefined || now < session.deadline) return quietly(session);
  if (session.phase === "joining") return start(session, now);
  const round = session.rounds.at(-1);
  return round ? closeRound(session, round, now) : expireStage(session, now);
}

function stillOpen(session: Session): Session {
  if (session.outcome) throw alreadyEnded();
  return session;
}
