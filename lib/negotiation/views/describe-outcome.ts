import { describeEnding } from "@/lib/table/views/describe-ending";
import { listOf } from "@/lib/text/list-of";
import { oneLine } from "@/lib/text/one-line";
import { formatOffer } from "../agenda/agenda";
import { activeHandles, outcomeOf, votesOf } from "../machine/select";
import type { Round, Session } from "../machine/session";
import type { Offer } from "../mediator/situation";

export interface Closest {
  readonly offer: Offer;
  readonly acceptedBy: readonly string[];
  readonly refusedBy: readonly string[];
}

/** The offer that most seats accepted. A tie goes to the fuller round, then to the later. */
export function closestOffer(session: Session): Closest | undefined {
  return session.rounds
    .map((round) => tally(session, round))
    .sort((a, b) => a.acceptedBy.length - b.acceptedBy.length || answered(a) - answered(b))
    .at(-1);
}

function answered({ acceptedBy, refusedBy }: Closest): number {
  return acceptedBy.length + refusedBy.length;
}

function tally(session: Session, round: Round): Closest {
  const votes = votesOf(session, round);
  return {
    offer: round.offer,
    acceptedBy: votes.filter((vote) => vote.action === "accept").map((vote) => vote.handle),
    refusedBy: votes.filter((vote) => vote.action !== "accept").map((vote) => vote.handle),
  };
}

/** How the session ended and, if it failed, how close it came. */
export function describeOutcome(session: Session): string {
  const closest = outcomeOf(session).assignments ? undefined : closestOffer(session);
  if (!closest || answered(closest) === 0)
    return describeEnding(session) ?? describeReason(session);
  const { offer, acceptedBy, refusedBy } = closest;
  const accepted = `${acceptedBy.length} of ${activeHandles(session).length} accepted`;
  const refused = refusedBy.length > 0 ? `, and ${listOf(refusedBy)} refused` : "";
  return `${describeReason(session)} The closest offer was ${formatOffer(session.agenda, offer)}: ${accepted}${refused}.`;
}

function describeReason(session: Session): string {
  const { reason, by, note, conflicts = [] } = outcomeOf(session);
  const handles = activeHandles(session);
  const rounds = session.rounds.length;
  const quoted = note ? `: "${oneLine(note)}".` : ".";
  switch (reason) {
    case "agreed":
      return `${listOf(handles)} agreed in round ${rounds}.`;
    case "decided":
      return "The owner decided this. The seats did not reach a consensus.";
    case "budget_exhausted":
      return `No offer suited every seat by round ${rounds}, the last.`;
    case "silent":
      return `Two rounds in a row ran out, the last with no answer from ${listOf(session.rounds.at(-1)?.silent ?? [])}.`;
    case "walked_away":
      return `${by} walked away${rounds > 0 ? ` in round ${rounds}` : ""}${quoted}`;
    case "no_overlap":
      return `What the seats declared rules out every offer. In conflict: ${listOf(conflicts)}.`;
    case "not_enough_agents":
      return `A session needs two seats, and this one had ${handles[0] ? `only ${handles[0]}` : "none"}.`;
    case "aborted":
      return `The session was aborted${by ? ` by ${by}` : ""}${quoted}`;
  }
}
