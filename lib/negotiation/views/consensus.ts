import { undecidedSeats } from "@/lib/table/views/describe-ending";
import { formatOffer } from "../agenda/agenda";
import { commitEnvelope } from "../l9/envelopes";
import { outcomeOf, titleOf } from "../machine/select";
import type { Session } from "../machine/session";
import { qualityOf } from "../quality/measure-quality";
import { episodeKey } from "../records/keys";
import type { Consensus, OutcomeView } from "../schemas/outcome";
import type { StoredSession } from "../store/stored-session";
import { closestOffer, describeOutcome } from "./describe-outcome";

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
    plan_source: session.records?.planSource,
    decision_key: decisionKey,
    episode_key: episodeKey(shortId),
    cfn_persisted: decisionKey !== null,
    ...(assignments ? {} : failureOf(session)),
    warnings: warnings.length > 0 ? [...warnings] : undefined,
  };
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
