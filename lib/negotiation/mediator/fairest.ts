import { uniformInt } from "pure-rand/distribution/uniformInt";
import type { RandomGenerator } from "pure-rand/types/RandomGenerator";
import { type Board, highestOf, lowestOf, type OptionId, type Picks, totalOf } from "./board";
import type { Profile } from "./profile";
import type { Candidate } from "./search";
import { sum } from "./statistics";

const ROUNDING = 1e-12;

/**
 * Among equally likely offers: the best for the worst-off seat, then for all together (so that none
 * of them dominates it), then the one with fewest avoided options, then the likeliest, then by lot.
 */
export function chooseFairest(
  candidates: readonly Candidate[],
  board: Board,
  profiles: readonly Profile[],
  avoided: ReadonlySet<OptionId>,
  random: RandomGenerator,
): Picks | undefined {
  const gauges = profiles.flatMap((profile) => gaugeOf(board, profile) ?? []);
  const sharesOf = (picks: Picks): number[] => gauges.map((gauge) => gauge(picks));
  const merits: ((candidate: Candidate) => number)[] = [
    ({ picks }) => Math.min(1, ...sharesOf(picks)),
    ({ picks }) => sum(sharesOf(picks)),
    ({ picks }) => -picks.filter((id) => avoided.has(id)).length,
    ({ logChance }) => logChance,
  ];
  const equals = merits.reduce(keepBest, candidates);
  return equals[uniformInt(random, 0, Math.max(0, equals.length - 1))]?.picks;
}

/**
 * How far an offer lies from the seat's worst (0) to its best (1), by what it declared. The minimum
 * plays no part, so that raising it earns no sympathy. Absent for a seat that showed no preference.
 */
function gaugeOf(board: Board, { prior }: Profile): ((picks: Picks) => number) | undefined {
  const worst = sum(board.issues.map(({ ids }) => lowestOf(prior.means, ids)));
  const best = sum(board.issues.map(({ ids }) => highestOf(prior.means, ids)));
  if (best - worst < ROUNDING) return undefined;
  return (picks) => (totalOf(prior.means, picks) - worst) / (best - worst);
}

function keepBest(
  candidates: readonly Candidate[],
  meritOf: (candidate: Candidate) => number,
): Candidate[] {
  const merits = candidates.map(meritOf);
  const highest = merits.reduce((a, b) => Math.max(a, b), -Infinity);
  return candidates.filter((_, index) => (merits[index] ?? 0) >= highest - ROUNDING);
}
