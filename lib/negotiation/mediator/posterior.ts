import type { Clue, Side } from "./clues";
import type { Prior } from "./prior";
import { propagate } from "./propagate";
import { addScaled } from "./statistics";

/**
 * A seat's worths and threshold after its answers, in the cells of its prior. The covariance is the
 * prior's less the outer product of each direction with itself, so its size grows with the clues
 * and not with the square of the agenda.
 */
export interface Posterior {
  readonly means: Float64Array;
  readonly directions: readonly Float64Array[];
}

/** A clue as a sum of cells that is above zero. */
type Terms = readonly { readonly cell: number; readonly sign: number }[];

/** The variance of a seat's judgement from one reading to the next, as a share of the spread. */
export const WAVERING = 0.02;

export function inferPosterior(prior: Prior, clues: readonly Clue[]): Posterior {
  const means = prior.means.slice();
  const readings = clues.map((clue) => {
    const terms = termsOf(clue, means.length - 1);
    const covariance = new Float64Array(means.length);
    for (const { cell, sign } of terms) covariance[cell] = sign * (prior.variances[cell] ?? 0);
    return { clue, terms, covariance };
  });
  const factors = propagate(
    readings.map(({ clue, terms, covariance }) => ({
      mean: evaluate(terms, means),
      covariance: Float64Array.from(readings.map((other) => evaluate(other.terms, covariance))),
      noiseVariance: prior.spread * (WAVERING + gapIn(clue.higher) + gapIn(clue.lower)),
      lapse: clue.lapse,
    })),
  );

  // Each factor is Gaussian, so one step of a Kalman filter takes it in exactly.
  const directions: Float64Array[] = [];
  readings.forEach(({ terms, covariance }, index) => {
    const { precision = 0, shift = 0 } = factors[index] ?? {};
    for (const each of directions) addScaled(covariance, each, -evaluate(terms, each));
    const damping = 1 + precision * evaluate(terms, covariance);
    addScaled(means, covariance, (shift - precision * evaluate(terms, means)) / damping);
    const length = Math.sqrt(precision / damping);
    if (length > 0) directions.push(covariance.map((value) => value * length));
  });
  return { means, directions };
}

function termsOf({ higher, lower }: Clue, thresholdCell: number): Terms {
  const cellsOf = (side: Side): number[] =>
    side === "threshold" ? [thresholdCell] : side.filter((id) => id !== undefined);
  const [added, taken] = [cellsOf(higher), cellsOf(lower)];
  return [
    ...added.filter((cell) => !taken.includes(cell)).map((cell) => ({ cell, sign: 1 })),
    ...taken.filter((cell) => !added.includes(cell)).map((cell) => ({ cell, sign: -1 })),
  ];
}

function evaluate(terms: Terms, table: Float64Array): number {
  let total = 0;
  for (const { cell, sign } of terms) total += sign * (table[cell] ?? 0);
  return total;
}

/** The share of today's issues that had not been raised. An answer says that much less. */
function gapIn(side: Side): number {
  return side === "threshold" ? 0 : side.filter((id) => id === undefined).length / side.length;
}
