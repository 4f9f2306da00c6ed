import type { Clue, Side } from "./clues";
import type { Prior } from "./prior";
import { addScaled, logNormalCdf, logNormalDensity } from "./statistics";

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

/** A quantity with a Gaussian prior that was seen, unreliably, to be above zero. */
export interface Sighting {
  readonly mean: number;
  /** Its prior covariance with each sighting, itself included. */
  readonly covariance: Float64Array;
  readonly noiseVariance: number;
  readonly lapse: number;
}

/** The Gaussian factor exp(shift·x − precision·x²/2) that stands in for a sighting. */
export interface Factor {
  readonly precision: number;
  readonly shift: number;
}

const SWEEPS = 3;
const NO_FACTOR: Factor = { precision: 0, shift: 0 };

/**
 * Expectation propagation (Minka, 2001): each sighting in turn is replaced by the Gaussian factor
 * that has the same effect on mean and variance, given all the others.
 */
function propagate(sightings: readonly Sighting[]): Factor[] {
  const means = Float64Array.from(sightings, (sighting) => sighting.mean);
  const rows = sightings.map((sighting) => sighting.covariance.slice());
  const factors = sightings.map(() => NO_FACTOR);

  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    sightings.forEach((sighting, index) => {
      const row = rows[index]?.slice() ?? new Float64Array();
      const [mean, variance] = [means[index] ?? 0, row[index] ?? 0];
      const old = factors[index] ?? NO_FACTOR;
      const varianceWithout = 1 / (1 / variance - old.precision);
      if (!(varianceWithout > 0 && Number.isFinite(varianceWithout))) return;
      const meanWithout = varianceWithout * (mean / variance - old.shift);

      const factor = matchMoments(sighting, meanWithout, varianceWithout);
      factors[index] = factor;
      const added = factor.precision - old.precision;
      const damping = 1 + added * variance;
      addScaled(means, row, (factor.shift - old.shift - added * mean) / damping);
      rows.forEach((each, other) => addScaled(each, row, (-added * (row[other] ?? 0)) / damping));
    });
  }
  return factors;
}

function matchMoments({ noiseVariance, lapse }: Sighting, mean: number, variance: number): Factor {
  const deviation = Math.sqrt(variance + noiseVariance);
  const z = mean / deviation;
  const likelihood = lapse / 2 + (1 - lapse) * Math.exp(logNormalCdf(z));
  const pull = ((1 - lapse) * Math.exp(logNormalDensity(z))) / likelihood;
  const newMean = mean + (variance * pull) / deviation;
  // A sighting that may be a lapse can widen the variance. Holding it instead keeps this stable.
  const narrowing = Math.max(0, (variance * pull * (pull + z)) / deviation ** 2);
  const newVariance = variance * (1 - narrowing);
  return {
    precision: Math.max(0, 1 / newVariance - 1 / variance),
    shift: newMean / newVariance - mean / variance,
  };
}
