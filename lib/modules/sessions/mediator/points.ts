import {
  type Board,
  entryFor,
  highestOf,
  lowestOf,
  type OptionId,
  type PartialPicks,
  totalOf,
} from "./board";
import type { Preferences } from "./situation";
import { sum } from "./statistics";

/** A seat's declared scores on this agenda. */
export interface Points {
  /** By option. One without a score counts 0. */
  readonly table: Float64Array;
  readonly scored: ReadonlySet<OptionId>;
  readonly worst: number;
  readonly best: number;
  readonly minimum?: number;
}

/** Scores and a minimum that between them say exactly which offers the seat accepts. */
export interface Rule extends Points {
  readonly minimum: number;
}

/** As a share of the largest totals. It lets 0.1 + 0.7 reach a minimum of 0.8. */
const ROUNDING = 1e-14;

export function readPoints(board: Board, { scores, minimum }: Preferences): Points | undefined {
  const table = new Float64Array(board.optionNames.length);
  const scored = new Set<OptionId>();
  for (const issue of board.issues) {
    for (const [option, points] of Object.entries(entryFor(scores, issue.name) ?? {})) {
      const id = issue.idOf.get(option);
      if (id === undefined) continue;
      table[id] = points;
      scored.add(id);
    }
  }
  if (scored.size === 0) return undefined;

  const lows = board.issues.map(({ ids }) => lowestOf(table, ids));
  const highs = board.issues.map(({ ids }) => highestOf(table, ids));
  const slack = ROUNDING * sum([...lows, ...highs].map(Math.abs));
  return {
    table,
    scored,
    worst: sum(lows),
    best: sum(highs),
    minimum: minimum === undefined ? undefined : minimum - slack,
  };
}

/**
 * A minimum is no rule when it counts on points that this agenda cannot show: those of issues that
 * are not on it, or of options left unscored without which it is out of reach.
 */
export function readRule(board: Board, preferences: Preferences): Rule | undefined {
  const points = readPoints(board, preferences);
  if (points?.minimum === undefined) return undefined;

  const onAgenda = new Set(board.issues.map(({ name }) => name));
  const scoresElsewhere = Object.entries(preferences.scores ?? {}).some(
    ([issue, scores]) => !onAgenda.has(issue) && Object.values(scores).some((score) => score > 0),
  );
  const countsOnUnscored =
    points.best < points.minimum && points.scored.size < board.optionNames.length;
  return scoresElsewhere || countsOnUnscored ? undefined : { ...points, minimum: points.minimum };
}

export function meets(rule: Rule, offer: PartialPicks): boolean {
  return totalOf(rule.table, offer) >= rule.minimum;
}

/** Never so small that dividing by it overflows. */
export function rangeOf({ best, worst }: Points): number {
  return best - worst > 1e-100 ? best - worst : 1;
}
