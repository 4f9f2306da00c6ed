import type { Belief } from "./belief";
import { totalOf } from "./board";
import type { Clue } from "./clues";
import { inferPosterior, WAVERING } from "./posterior";
import type { Prior } from "./prior";
import { addScaled, logNormalCdf } from "./statistics";

const COST_OF_NORMAL_CDF = 30;

/** The chance that an offer's worth reaches the threshold, when both are known only roughly. */
export function learnBelief(prior: Prior, clues: readonly Clue[]): Belief {
  const { means, directions } = inferPosterior(prior, clues);
  const threshold = means.length - 1;
  const noise = WAVERING * prior.spread;
  const loadings = new Map<number, Float64Array>();
  const loadingOf = (cell: number): Float64Array => {
    let loading = loadings.get(cell);
    if (!loading) {
      loading = Float64Array.from(directions.map((direction) => direction[cell] ?? 0));
      loadings.set(cell, loading);
    }
    return loading;
  };

  return {
    cost: COST_OF_NORMAL_CDF + directions.length,
    given(rest) {
      const restMargin = totalOf(means, rest) - (means[threshold] ?? 0);
      const restVariance = totalOf(prior.variances, rest) + (prior.variances[threshold] ?? 0);
      const restLoading = new Float64Array(directions.length);
      addScaled(restLoading, loadingOf(threshold), -1);
      for (const id of rest) addScaled(restLoading, loadingOf(id), 1);

      return (option) => {
        const learned = squaredLengthOfSum(restLoading, loadingOf(option));
        const doubt = Math.max(0, restVariance + (prior.variances[option] ?? 0) - learned);
        return logNormalCdf((restMargin + (means[option] ?? 0)) / Math.sqrt(doubt + noise));
      };
    },
  };
}

function squaredLengthOfSum(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) {
    const cell = (a[i] ?? 0) + (b[i] ?? 0);
    total += cell * cell;
  }
  return total;
}
