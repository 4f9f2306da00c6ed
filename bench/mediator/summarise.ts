import { mean } from "@/lib/modules/sessions";
import { isParetoOptimal } from "./game";
import { type Played, RULES } from "./play";

export function agreedShare(plays: readonly Played[]): string {
  return percent(plays.map(({ session }) => session.outcome?.reason === "agreed"));
}

/** A failure counts as the whole budget. */
export function meanRounds(plays: readonly Played[]): number {
  return mean(
    plays.map(({ session }) =>
      session.outcome?.assignments ? session.rounds.length : RULES.n_steps,
    ),
  );
}

export function summarise(
  plays: readonly Played[],
  baseline: readonly Played[],
): Record<string, string> {
  const deals = plays.flatMap(({ game, session }) => {
    const deal = session.outcome?.assignments;
    return deal ? [{ rounds: session.rounds.length, isOptimal: isParetoOptimal(game, deal) }] : [];
  });
  const times = plays.flatMap((played) => played.times);
  return {
    Agreed: agreedShare(plays),
    "Median rounds": String(
      quantile(
        deals.map(({ rounds }) => rounds),
        0.5,
      ) ?? "–",
    ),
    "Mean rounds": meanRounds(plays).toFixed(1),
    "÷ baseline": (meanRounds(plays) / meanRounds(baseline)).toFixed(2),
    "Pareto-optimal": percent(deals.flatMap(({ isOptimal }) => isOptimal ?? [])),
    "ms a round (p50, p95)": [0.5, 0.95]
      .map((share) => quantile(times, share)?.toFixed(1))
      .join(", "),
  };
}

export function percent(cases: readonly boolean[]): string {
  return cases.length === 0
    ? "–"
    : `${(100 * mean(cases.map(Number))).toFixed(1).replace(".0", "")}%`;
}

/** The higher of the two values where the share falls between them. */
function quantile(values: readonly number[], share: number): number | undefined {
  return values.toSorted((a, b) => a - b)[Math.floor(share * values.length)];
}
