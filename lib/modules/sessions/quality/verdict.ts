import type { Metrics, Verdict } from "../schemas/quality";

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

export function describeQuality(metrics: Metrics): string {
  const { mpc, gar, scr, provenance_weight } = metrics;
  const verdict = verdictOf(metrics).replace("_", " ");
  return `${verdict} (mpc ${mpc}, gar ${gar}, scr ${scr}, provenance weight ${provenance_weight})`;
}

const percent = (share: number): string => `${Math.round(share * 100)}%`;

/** The verdict with its grounds, for a reader who has never heard of the metrics. */
export function explainQuality(metrics: Metrics): string {
  const { mpc, gar, scr } = metrics;
  const drift = mpc > 0.5 ? "ended less sure than they began" : "moved against the team's lean";
  const grounds = [
    `mean confidence is ${mpc.toFixed(2)}`,
    scr > 0 ? `${percent(scr)} of the seats gave way unpersuaded` : "no seat gave way unpersuaded",
    gar < 1 && `${percent(1 - gar)} ${drift}`,
  ];
  const verdict = verdictOf(metrics).replace("_", " ");
  return `${verdict}: ${grounds.filter(Boolean).join("; ")}. The score does not change the outcome.`;
}
