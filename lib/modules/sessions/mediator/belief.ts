import { type OptionId, type Picks, totalOf } from "./board";
import type { Clue } from "./clues";
import { rangeOf, type Rule } from "./points";
import { inferPosterior, WAVERING } from "./posterior";
import type { Prior } from "./prior";
import { addScaled, logNormalCdf } from "./statistics";

/** What the mediator expects of one seat. */
export interface Belief {
  /**
   * The logarithm of the chance that the seat accepts `rest` completed by one more option. Searches
   * vary one issue at a time, so the work on the other issues is done once.
   */
  given(rest: Picks): (option: OptionId) => number;
  /** The multiplications that one option costs, by which searches budget their work. */
  readonly cost: number;
}

export function chanceOf(belief: Belief, [first = 0, ...rest]: Picks): number {
  return Math.exp(belief.given(rest)(first));
}

/** Far below the log chance of any offer that is merely unlikely. */
const RULED_OUT = -100;
/** Leads a search towards offers that fall short by less. */
const SLOPE_BELOW = 3000;
/** Leads a search towards offers that suit the worst-off, and is too slight to count as a chance. */
const SLOPE_ABOVE = 1e-4;
const CARE_FOR_THE_WORST_OFF = 12;

/** A seat taken at its word. `weight` multiplies what it costs to fall short of its minimum. */
export function believeRule(rule: Rule, weight = 1): Belief {
  const { table, minimum, worst } = rule;
  const range = rangeOf(rule);
  return {
    cost: 10,
    given(rest) {
      const restTotal = totalOf(table, rest);
      return (option) => {
        const total = restTotal + (table[option] ?? 0);
        if (total < minimum) {
          return weight * (RULED_OUT - SLOPE_BELOW * Math.min(1, (minimum - total) / range));
        }
        return -SLOPE_ABOVE * Math.exp((CARE_FOR_THE_WORST_OFF * (worst - total)) / range);
      };
    },
  };
}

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
