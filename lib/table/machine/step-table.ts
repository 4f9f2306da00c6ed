import { end } from "@/lib/negotiation/machine/ending";
import { quietly, type Transition } from "@/lib/negotiation/machine/events";
import type { Session } from "@/lib/negotiation/machine/session";
import { commit } from "./committing";
import type { TableEvent } from "./events";
import { changeOffers } from "./offering";
import { say, stop } from "./speaking";
import { advance, markReady, shareSlots } from "./stages";
import { keepAlive, pass } from "./talking";

/**
 * The events of the stages between joining and the outcome. Only a session with needs has them all:
 *
 *     joining → briefing → offering → comparing → talking → committing → recording
 *
 * While `comparing`, feed it the slots that the vaults share as a `compared` event.
 */
export function stepTable(session: Session, event: TableEvent, now: number): Transition {
  switch (event.type) {
    case "offers":
      return changeOffers(session, event, now);
    case "ready":
      return markReady(session, event, now);
    case "advance":
      return advance(session, event.from, now);
    case "compared":
      return shareSlots(session, event.sharedSlots, now);
    case "say":
      return say(session, event, now);
    case "stop":
      return stop(session, event.stop, now);
    case "pass":
      return pass(session, event.handle, now);
    case "sentence_kept":
      return keepAlive(session);
    case "commit":
      return commit(session, event.handle, event.plan, now);
    case "linked":
      return quietly({ ...session, nextSession: event.session });
    case "close":
      return close(session, now);
  }
}

function close(session: Session, now: number): Transition {
  if (session.closedAt !== undefined) return quietly(session);
  const closed = { ...session, closedAt: now };
  const outcome = { reason: "aborted", note: "The host closed the Table" } as const;
  return session.outcome ? quietly(closed) : end(closed, outcome, now);
}
