import type { SearchMode } from "./operations";
import type { KeywordHit } from "./rank";

export interface Ranked {
  readonly serial: number;
  readonly score: number;
  readonly similarity: number | null;
  /** It is merely among the closest: it has neither the query's words nor its meaning. */
  readonly isWeak: boolean;
}

export interface Fusion {
  readonly mode: SearchMode;
  readonly isLiteral: boolean;
  /** The scores will be set beside those from other rooms, whose best match may be far better. */
  readonly isCompared?: boolean;
}

const KEYWORD_SHARE: Readonly<Record<SearchMode, number>> = {
  keyword: 1,
  hybrid: 0.4,
  semantic: 0,
};

/** Unrelated texts seldom reach this cosine. Each word that they share with the query lowers the bar. */
const GOOD_SIMILARITY = 0.28;
const GOOD_COVERAGE = 0.5;

/** `keyword` is between 0 and 1. */
export function blend(mode: SearchMode, keyword: number, similarity: number): number {
  return KEYWORD_SHARE[mode] * keyword + (1 - KEYWORD_SHARE[mode]) * similarity;
}

/** Best first. BM25 has no scale of its own, so it counts as a share of the query's best. */
export function fuse(
  { mode, isLiteral, isCompared }: Fusion,
  hits: readonly KeywordHit[],
  similarities: ReadonlyMap<number, number>,
): Ranked[] {
  const hitBySerial = new Map(hits.map((hit) => [hit.serial, hit]));
  const bestScore = Math.max(Number.MIN_VALUE, ...hits.map(({ score }) => score));
  const bestSimilarity = Math.max(0, ...similarities.values());
  const scale = isCompared ? Math.max(0, ...hits.map(({ coverage }) => coverage)) : 1;
  const putsExactFirst = isLiteral && (isCompared || hits.some(({ hasEveryTerm }) => hasEveryTerm));

  const serials = new Set([
    ...hitBySerial.keys(),
    ...(mode === "keyword" ? [] : similarities.keys()),
  ]);
  const ranked = [...serials].map((serial) => {
    const hit = hitBySerial.get(serial);
    const keyword = (scale * (hit?.score ?? 0)) / bestScore;
    const similarity = similarities.get(serial) ?? null;
    // A note that is still waiting for its vector is ranked on its words alone.
    const score = blend(mode, keyword, similarity ?? keyword * bestSimilarity);
    const exactness = hit?.hasEveryTerm ? 1 : 0;
    return {
      serial,
      similarity,
      score: putsExactFirst ? (exactness + score) / 2 : score,
      isWeak: isWeak(hit?.coverage ?? 0, similarity),
    };
  });
  return ranked.sort(byScore);
}

export function byScore(a: Ranked, b: Ranked): number {
  return b.score - a.score || b.serial - a.serial;
}

function isWeak(coverage: number, similarity: number | null): boolean {
  if (similarity === null) return coverage < GOOD_COVERAGE / 2;
  return coverage < 1 && similarity < GOOD_SIMILARITY * (1 - coverage ** 2);
}
