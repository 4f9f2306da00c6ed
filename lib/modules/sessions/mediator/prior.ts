import type { OptionId } from "./board";
import { type Declaration, type DeclaredIssue, ordersOptions } from "./declaration";
import type { Points } from "./points";
import { mean, sum, variance } from "./statistics";

/**
 * What a declaration suggests before the seat has answered anything. The seat accepts when the
 * worths of an offer's options add up to its threshold, and all these are independent Gaussians.
 * The tables have a cell for each option and a last one for the threshold.
 */
export interface Prior {
  /** For an option, 0 is the average of its issue. */
  readonly means: Float64Array;
  readonly variances: Float64Array;
  /** The variance of the total over all offers: the yardstick for noise. */
  readonly spread: number;
}

interface Estimate {
  readonly mean: number;
  readonly variance: number;
}

/** Variances, where the options of an ordinary issue have variance 1. */
const DOUBT_IN_A_SCORE = 0.03;
const DOUBT_IN_A_MISSING_SCORE = 0.3;
/** Variances, as shares of the spread. */
const DOUBT_IN_A_MINIMUM = 0.25;
const DOUBT_IN_A_THRESHOLD = 0.4;
/** An issue that a seat passed over while it spoke of others probably matters less to it. */
const WEIGHT_OF_THE_UNMENTIONED = 0.5;
/**
 * Where options lie on a scale, as budgets and dates do, the positions of opponents mark its ends.
 * So a seat is expected to mind a rival's position a little more than an option nobody asked for.
 */
const DISLIKE_OF_A_RIVAL_POSITION = 0.3;

/** `positions` holds the options that any seat has asked for in public. */
export function buildPrior(declaration: Declaration, positions: ReadonlySet<OptionId>): Prior {
  const { points, issues } = declaration;
  const unit = points ? unitOf(issues, points) : 1;
  const worths = issues.map((issue) =>
    centre(
      points && issue.isScored
        ? fromScores(issue, points, unit)
        : fromRanking(issue, weightOf(issue, declaration), positions),
    ),
  );
  const spread = sum(worths.map(spreadOf)) || 1;
  const cells = [...worths.flat(), thresholdOf(declaration, unit, spread)];
  return {
    means: Float64Array.from(cells.map((cell) => cell.mean)),
    variances: Float64Array.from(cells.map((cell) => cell.variance)),
    spread,
  };
}

function fromScores({ ids }: DeclaredIssue, points: Points, unit: number): Estimate[] {
  return ids.map((id) => ({
    mean: (points.table[id] ?? 0) / unit,
    variance: points.scored.has(id) ? DOUBT_IN_A_SCORE : DOUBT_IN_A_MISSING_SCORE,
  }));
}

function fromRanking(
  { ids, ranking }: DeclaredIssue,
  weight: Estimate,
  positions: ReadonlySet<OptionId>,
): Estimate[] {
  const unlisted = placeAmong(-1, ranking.length, ids.length);
  return ids.map((id) => {
    const rank = ranking.indexOf(id);
    const place = rank < 0 ? unlisted : placeAmong(rank, ranking.length, ids.length);
    const isRival = rank < 0 && ranking.length > 0 && positions.has(id);
    // A place between 0 and 1 has variance 1/12.
    const worth = times(place, Math.sqrt(12));
    return {
      mean: (worth.mean - (isRival ? DISLIKE_OF_A_RIVAL_POSITION : 0)) * weight.mean,
      variance: worth.variance * (weight.mean ** 2 + weight.variance),
    };
  });
}

/** 1 for an ordinary issue. */
function weightOf(issue: DeclaredIssue, { issues, priorityCount }: Declaration): Estimate {
  const isMentioned = (each: DeclaredIssue): boolean => ordersOptions(each) || each.priority >= 0;
  const weight = times(placeAmong(issue.priority, priorityCount, issues.length), 2);
  const isPassedOver = !isMentioned(issue) && issues.some(isMentioned);
  return isPassedOver ? times(weight, WEIGHT_OF_THE_UNMENTIONED) : weight;
}

/**
 * Where an item lies if `count` items fall at random between 0 and 1 and the top `listed` are known
 * in order. `rank` is its place in that list, or -1.
 */
function placeAmong(rank: number, listed: number, count: number): Estimate {
  const ranks = rank >= 0 ? [rank] : Array.from({ length: count - listed }, (_, n) => listed + n);
  const places = ranks.map((each) => (count - each) / (count + 1));
  const doubts = places.map((place) => (place * (1 - place)) / (count + 2));
  return { mean: mean(places), variance: variance(places) + mean(doubts) };
}

/** With no usable minimum, a seat is expected to accept the better half of all offers. */
function thresholdOf({ points, issues }: Declaration, unit: number, spread: number): Estimate {
  if (points?.minimum === undefined || points.minimum > points.best) {
    return { mean: 0, variance: DOUBT_IN_A_THRESHOLD * spread };
  }
  const average = sum(issues.map((issue) => mean(scoresOf(issue, points))));
  return {
    mean: (Math.max(points.minimum, points.worst) - average) / unit,
    variance: DOUBT_IN_A_MINIMUM * spread,
  };
}

/** The points that make one unit of worth, so that a scored issue has variance 1 on average. */
function unitOf(issues: readonly DeclaredIssue[], points: Points): number {
  const variances = issues.map((issue) => variance(scoresOf(issue, points)));
  return Math.sqrt(mean(variances.filter((each) => each > 0))) || 1;
}

function scoresOf({ ids }: DeclaredIssue, points: Points): number[] {
  return ids.map((id) => points.table[id] ?? 0);
}

function spreadOf(worths: readonly Estimate[]): number {
  const doubt = mean(worths.map((worth) => worth.variance));
  return variance(worths.map((worth) => worth.mean)) + doubt * (1 - 1 / worths.length);
}

function centre(worths: readonly Estimate[]): Estimate[] {
  const average = mean(worths.map((worth) => worth.mean));
  return worths.map((worth) => ({ ...worth, mean: worth.mean - average }));
}

function times(estimate: Estimate, factor: number): Estimate {
  return { mean: estimate.mean * factor, variance: estimate.variance * factor ** 2 };
}
