const LOG_ROOT_TWO_PI = Math.log(2 * Math.PI) / 2;

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: readonly number[]): number {
  return values.length === 0 ? 0 : sum(values) / values.length;
}

export function variance(values: readonly number[]): number {
  const centre = mean(values);
  return mean(values.map((value) => (value - centre) ** 2));
}

export function logNormalDensity(z: number): number {
  return -(z * z) / 2 - LOG_ROOT_TWO_PI;
}

/**
 * Börjesson and Sundberg's approximation. Its error is relative (under 1.2%) however far out the
 * tail, which is what a product of small chances needs.
 */
export function logNormalCdf(z: number): number {
  const hazard = (1 - 1 / Math.PI) * Math.abs(z) + Math.sqrt(z * z + 2 * Math.PI) / Math.PI;
  const logTail = logNormalDensity(z) - Math.log(hazard);
  return z < 0 ? logTail : Math.log1p(-Math.exp(logTail));
}

export function addScaled(target: Float64Array, source: Float64Array, factor: number): void {
  for (let i = 0; i < target.length; i++) target[i] = (target[i] ?? 0) + factor * (source[i] ?? 0);
}
