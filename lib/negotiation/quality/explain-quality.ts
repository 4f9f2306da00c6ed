import type { Metrics } from "../schemas/quality";
import { verdictOf } from "./verdict";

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
