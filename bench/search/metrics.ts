/** With relevance either 1 or 0. */
export function ndcg(
  ranking: readonly string[],
  relevant: ReadonlySet<string>,
  depth: number,
): number {
  const gain = (hits: boolean[]): number =>
    hits
      .slice(0, depth)
      .reduce((sum, isHit, rank) => sum + (isHit ? 1 / Math.log2(rank + 2) : 0), 0);
  return gain(ranking.map((id) => relevant.has(id))) / gain([...relevant].map(() => true));
}

export function recall(ranking: readonly string[], relevant: ReadonlySet<string>): number {
  return ranking.filter((id) => relevant.has(id)).length / relevant.size;
}

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? NaN;
}
