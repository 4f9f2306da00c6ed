import { type Agenda, fitAgenda, issueNames, requireWithinLimits } from "../agenda/agenda";
import { APPROACH } from "../agenda/derive-agenda";
import { type NewNames, spellOffer } from "../agenda/spelling";
import type { Offer } from "../mediator/situation";
import { isFixed } from "./select";
import type { Session } from "./session";

export function newNamesIn(session: Session, allowNew?: boolean | null): NewNames {
  if (isFixed(session)) return "refused";
  return allowNew ? "allowed" : "unless_near_miss";
}

/** A seat's or the owner's offer, spelled as on the agenda and completed from the standing one. */
export function completeOffer(
  session: Session,
  given: Offer,
  standing: Offer,
  allowNew?: boolean | null,
): Offer {
  const changes = spellOffer(session.agenda, given, newNamesIn(session, allowNew));
  const replacesApproach =
    session.agendaSource === "sentences" && isWhollyNew(session.agenda, changes);
  const kept = Object.entries(standing).filter(
    ([issue]) => !(replacesApproach && issue === APPROACH),
  );
  const offer = Object.fromEntries([...kept, ...Object.entries(changes)]);
  requireWithinLimits(fitAgenda(session.agenda, offer));
  return offer;
}

function isWhollyNew(agenda: Agenda, offer: Offer): boolean {
  const known = issueNames(agenda);
  const issues = Object.keys(offer);
  return issues.length > 0 && issues.every((issue) => !known.includes(issue));
}

/** The session with whatever `offer` adds to an open agenda, or takes from it. */
export function adoptOffer(session: Session, offer: Offer): Session {
  if (isFixed(session)) return session;
  const keepsApproach = session.agendaSource === "sentences" && Object.hasOwn(offer, APPROACH);
  return {
    ...session,
    agenda: fitAgenda(session.agenda, offer),
    agendaSource: keepsApproach ? "sentences" : "positions",
  };
}
