import { addScaled, logNormalCdf, logNormalDensity } from "./statistics";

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
export function propagate(sightings: readonly Sighting[]): Factor[] {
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
