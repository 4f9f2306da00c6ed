import { listOf } from "@/lib/platform/text/list-of";
import { oneLine } from "@/lib/platform/text/one-line";
import { formatOffer } from "../agenda/agenda";
import { attachmentsOf } from "../agenda/attachments";
import { commitEnvelope } from "../l9/envelopes";
import { activeHandles, outcomeOf, titleOf, votesOf } from "../machine/select";
import type { Round, Session } from "../machine/session";
import type { Offer } from "../mediator/situation";
import { qualityOf } from "../quality/measure-quality";
import type { Consensus, OutcomeView } from "../schemas/outcome";
import { episodeKey } from "../schemas/session";
import type { StoredSession } from "../store/stored-session";
import { leadingPlan } from "../table/machine/select";

export function consensusOf(stored: StoredSession): Consensus {
  const { id, channel, session } = stored;
  return {
    session: channel.name,
    session_id: id,
    topic: titleOf(session),
    // At a Table the choice of a plan is the one round, as its tick says.
    round: session.table?.plans.length ? 1 : session.rounds.length,
    ...outcomeView(stored),
    ...qualityOf(session),
    l9: commitEnvelope(stored),
  };
}

export function outcomeView({ shortId, session }: StoredSession): OutcomeView {
  const { reason, assignments } = outcomeOf(session);
  const { planFile = null, decisionKey = null, warnings = [] } = session.records ?? {};
  return {
    broken: !assignments,
    reason,
    detail: describeOutcome(session),
    assignments: assignments ?? {},
    plan: formatOffer(session.agenda, assignments ?? {}),
    plan_file: planFile,
    no_work: assignments && needsNoWork(assignments, session) ? true : undefined,
    plan_source: session.records?.planSource,
    decision_key: decisionKey,
    episode_key: episodeKey(shortId),
    cfn_persisted: decisionKey !== null,
    ...(assignments ? {} : failureOf(session)),
    warnings: warnings.length > 0 ? [...warnings] : undefined,
  };
}

function needsNoWork(assignments: Offer, session: Session): boolean {
  const { noWork, tasks } = attachmentsOf(assignments, session.attachments);
  return (
    noWork.length > 0 &&
    tasks.length === 0 &&
    Object.keys(assignments).every((issue) => noWork.includes(issue))
  );
}

function failureOf(session: Session): Partial<OutcomeView> {
  const closest = closestOffer(session);
  const isUndecided = session.table && outcomeOf(session).reason === "silent";
  const silent = isUndecided ? undecidedSeats(session) : (session.rounds.at(-1)?.silent ?? []);
  return {
    closest_offer: closest?.offer,
    refused_by: closest?.refusedBy.slice(),
    silent_seats: silent.length > 0 ? [...silent] : undefined,
    conflicts: outcomeOf(session).conflicts?.slice(),
  };
}

export interface Closest {
  readonly offer: Offer;
  readonly acceptedBy: readonly string[];
  readonly refusedBy: readonly string[];
}

/** The offer that most seats accepted. A tie goes to the fuller round, then to the later. */
function closestOffer(session: Session): Closest | undefined {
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

/** For the endings that mean something else at a Table than they do in rounds. */
function describeEnding(session: Session): string | undefined {
  const { reason, conflicts = [] } = outcomeOf(session);
  const plan = leadingPlan(session);
  const uncovered = plan?.uncovered.length ? ` Nobody offered on ${listOf(plan.uncovered)}.` : "";
  const moved = Object.entries(plan?.assignments ?? {})
    .filter(([need]) => session.table?.change?.needs.includes(need))
    .map(([need, seat]) => ` “${need}” goes to ${seat}.`)
    .join("");
  const choices = (session.table?.choices ?? []).map(({ seat, plan }) => `${seat} chose ${plan}`);
  switch (session.table && reason) {
    case "agreed":
      return `${listOf(activeHandles(session))} committed to plan ${plan?.id}.${moved}${uncovered}`;
    case "silent":
      return `The time ran out with no choice of a plan from ${listOf(undecidedSeats(session))}.`;
    case "budget_exhausted":
      return `The time ran out with the seats on different plans: ${listOf(choices)}.`;
    case "no_overlap":
      return `There is no plan, since nobody offered on ${listOf(conflicts)}.`;
    default:
      return undefined;
  }
}

function undecidedSeats(session: Session): string[] {
  const choices = session.table?.choices ?? [];
  return activeHandles(session).filter((handle) => choices.every(({ seat }) => seat !== handle));
}
