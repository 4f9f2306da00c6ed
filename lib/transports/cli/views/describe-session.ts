import {
  type Answer,
  describeGrounds,
  describeOptions,
  describeQuality,
  type Metrics,
  type NegotiationStatus,
  type OfferView,
  type OutcomeView,
  type RoundView,
} from "@/lib/modules/sessions/contract";
import { duration } from "@/lib/platform/text/format";
import { oneLine } from "@/lib/platform/text/one-line";

/** What a status and a session's detail have in common. */
type Standing = Omit<NegotiationStatus, "session" | "session_id" | "short_id">;

export function describeOffer(offer: OfferView, issues = Object.keys(offer)): string {
  const named = issues.filter((issue) => Object.hasOwn(offer, issue));
  return named.map((issue) => `${issue}=${offer[issue]}`).join("; ");
}

export function describeAnswer(answer: Answer): string {
  const parts = [
    answer.offer ? `counters with ${describeOffer(answer.offer)}` : answer.action,
    answer.plan && `plan ${answer.plan}`,
    answer.confidence !== undefined && `confidence ${answer.confidence}`,
    answer.deferred_to && `deferring to ${answer.deferred_to}`,
    answer.reasoning,
  ];
  return oneLine(`${answer.handle}: ${parts.filter(Boolean).join(" · ")}`);
}

export function describeRound(round: RoundView, issues: string[]): string[] {
  return [
    `Round ${round.round}: ${round.proposer_id} offers ${describeOffer(round.offer, issues)}`,
    ...round.answers.map((answer) => `  ${describeAnswer(answer)}`),
    ...round.silent_seats.map((handle) => `  ${handle}: did not answer`),
    ...(round.result === "amended" ? ["  Its terms or tasks changed, so it was put again."] : []),
  ];
}

export function describeOutcome(
  outcome: OutcomeView,
  { metrics }: { metrics?: Metrics },
): string[] {
  const ending = outcome.broken ? "No agreement" : "Settled";
  return [
    oneLine(`${ending} (${outcome.reason}): ${outcome.broken ? outcome.detail : outcome.plan}`),
    ...(metrics && !outcome.broken ? [describeQuality(metrics)] : []),
    ...(outcome.plan_file ? [`Tasks: ${outcome.plan_file}`] : []),
    ...(outcome.warnings ?? []).map((warning) => `Warning: ${oneLine(warning)}`),
  ];
}

export function describeStanding(name: string, standing: Standing): string[] {
  const { state, round, topic, participants, outcome } = standing;
  const progress = round > 0 ? `, round ${round} of ${standing.n_steps_total}` : "";
  return [
    `${name}: ${state}${progress}`,
    ...(topic ? [`Topic: ${oneLine(topic)}`] : []),
    `Seats: ${participants.join(", ") || "none yet"}`,
    ...(outcome ? describeOutcome(outcome, standing) : describeLive(standing)),
  ];
}

export function describeAgenda(standing: Standing): string[] {
  return standing.issues.length > 0 ? ["Options:", ...describeOptions(standing)] : [];
}

function describeLive(standing: Standing): string[] {
  const { issues, current_offer: offer, waiting_for: awaited, deadline, metrics } = standing;

  const period =
    standing.stage === "join"
      ? "join window"
      : standing.stage === "rounds"
        ? "round"
        : `${standing.stage} stage`;
  const isTimed = deadline !== null && standing.state !== "idle";
  return [
    ...describeAgenda(standing),
    offer && `Offer: ${describeOffer(offer, issues)}`,
    awaited.length > 0 && `Waiting for: ${awaited.join(", ")}`,
    isTimed && `The ${period} ends in ${duration(Date.parse(deadline) - Date.now())}.`,
    metrics && `So far ${describeGrounds(metrics)}.`,
  ].filter((line) => typeof line === "string");
}
