import type { Metrics, TeamPrior, Verdict } from "../schemas/quality";

const CONTESTED_BELOW = 0.6;
const SOLID_WEIGHT = 0.8;
const SOLID_CONFIDENCE = 0.65;

export function isContested(metrics: Metrics | undefined): boolean {
  return metrics !== undefined && metrics.provenance_weight < CONTESTED_BELOW;
}

/** Looks at `mpc` too, because a team that grows unsure together still has a weight of 1. */
export function verdictOf(metrics: Metrics | undefined): Verdict {
  if (!metrics) return "not_measured";
  if (isContested(metrics)) return "contested";
  if (metrics.mpc < 0.5) return "low_confidence";
  const isSolid =
    metrics.scr === 0 &&
    metrics.provenance_weight >= SOLID_WEIGHT &&
    metrics.mpc >= SOLID_CONFIDENCE;
  return isSolid ? "genuine" : "thin";
}

const percent = (share: number): string => `${Math.round(share * 100)}%`;

const MEANINGS: Record<Verdict, string> = {
  genuine: "The agreement is genuine",
  thin: "The agreement is thin, though it holds",
  contested: "The agreement is contested, so check it before you build on it",
  low_confidence: "The seats agreed without believing in it",
  not_measured: "Too few seats said how sure they are",
};

/** The verdict with its grounds, for a reader who has never heard of the metrics. */
export function describeQuality(metrics: Metrics): string {
  return `${MEANINGS[verdictOf(metrics)]}: ${describeGrounds(metrics)}.`;
}

export function describeGrounds({ mpc, gar, scr }: Metrics): string {
  const drift = mpc > 0.5 ? "ended less sure than they began" : "moved against the team's lean";
  const grounds = [
    `on average the seats are ${percent(mpc)} sure`,
    `${scr > 0 ? `${percent(scr)} of them` : "none"} gave way just to move on`,
    gar < 1 && `${percent(1 - gar)} ${drift}`,
  ];
  return grounds.filter(Boolean).join("; ");
}

export function describePrior(prior: TeamPrior): string {
  const { topic, confidence, provenance_weight: weight, episode_count: count } = prior;
  const earlier = count === 1 ? "1 earlier agreement" : `${count} earlier agreements`;
  const doubt = weight < CONTESTED_BELOW ? ", but many gave way or lost confidence" : "";
  return `In ${earlier} on "${topic}" the seats were ${percent(confidence)} sure${doubt}.`;
}
