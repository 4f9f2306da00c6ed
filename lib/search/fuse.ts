import type { SearchMode } from "./operations";
import type { KeywordHit } from "./rank-by-keyword";

export interface Ranked {
  readonly serial: number;
  readonly score: number;
  readonly similarity: number | null;
}

const KEYWORD_SHARE: Readonly<Record<SearchMode, number>> = {
  keyword: 1,
  hybrid: 0.4,
  semantic: 0,
};

/** `keyword` is between 0 and 1. */
export function blend(mode: SearchMode, keyword: number, similarity: number): number {
  return KEYWORD_SHARE[mode] * keyword + (1 - KEYWORD_SHARE[mode]) * similarity;
}

/** Best first. BM25 has no scale of its own, so it counts as a share of the query's best. */
export function fuse(
  mode: SearchMode,
  isLiteral: boolean,
  hits: readonly KeywordHit[],
  similarities: ReadonlyMap<number, number>,
): Ranked[] {
  const hitBySerial = new Map(hits.map((hit) => [hit.serial, hit]));
  const bestScore = Math.max(Number.MIN_VALUE, ...hits.map(({ score }) => score));
  const bestSimilarity = Math.max(0, ...similarities.values());
  const putsExactFirst = isLiteral && hits.some(({ hasEveryTerm }) => hasEveryTerm);
  const serials = new Set([
    ...hitBySerial.keys(),
    ...(mode === "keyword" ? [] : similarities.keys()),
  ]);

  const ranked = [...serials].map((serial) => {
    const hit = hitBySerial.get(serial);
    const keyword = (hit?.score ?? 0) / bestScore;
    const similarity = similarities.get(serial) ?? null;
    // A note that is still waiting for its vector is ranked on its words alone.
    const score = blend(mode, keyword, similarity ?? keyword * bestSimilarity);
    const exactness = hit?.hasEveryTerm ? 1 : 0;
    return { serial, similarity, score: putsExactFirst ? (exactness + score) / 2 : score };
  });
  return ranked.sort((a, b) => b.score - a.score || b.serial - a.serial);
}
