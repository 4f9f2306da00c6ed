import {
  type Board,
  type BoardIssue,
  highestOf,
  type OptionId,
  type Picks,
  totalOf,
} from "./board";
import { countObjectors, type Menu } from "./menu";
import { rangeOf, type Rule } from "./points";
import type { Profile } from "./profile";
import { addScaled, mean, sum } from "./statistics";

const EFFORT = 500_000;

/** The issues on which every option is some seat's `never`. */
export function findBlockedIssues(board: Board, profiles: readonly Profile[]): BoardIssue[] {
  return board.issues.filter(({ ids }) => ids.every((id) => countObjectors(id, profiles) > 0));
}

/**
 * For rules that no offer meets: the issues that belong to a smallest set which would still rule
 * out a deal if each seat had its own way on all the others. Once the effort is spent, an issue is
 * named rather than cleared.
 */
export function findConflictingIssues(
  board: Board,
  menu: Menu,
  rules: readonly Rule[],
): BoardIssue[] {
  const hopeless = rules.filter(({ best, minimum }) => best < minimum);
  if (hopeless.length > 0) return board.issues.filter((issue) => isScoredBy(hopeless, issue));

  const effort: Effort = { left: EFFORT };
  const stillConflict = (kept: readonly BoardIssue[]): boolean => {
    const granted = board.issues.filter((issue) => !kept.includes(issue)).map(({ ids }) => ids);
    const rest = menu.filter((_, index) => kept.some((issue) => issue === board.issues[index]));
    if (effort.left < 0) return false;
    const eased = rules.map((rule) => ({
      ...rule,
      minimum: rule.minimum - bestOn(granted, rule.table),
    }));
    return findOverlap(rest, eased, effort) === "none";
  };

  const suspects = board.issues.filter((issue) => isScoredBy(rules, issue));
  const named = new Set<BoardIssue>();
  for (const suspect of suspects) {
    if (named.has(suspect)) continue;
    // Clearing the suspect last finds a smallest set that holds it, if the others allow one.
    let core = [...suspects.filter((issue) => issue !== suspect), suspect];
    for (const issue of core) {
      const without = core.filter((other) => other !== issue);
      if (stillConflict(without)) core = without;
    }
    for (const issue of core) named.add(issue);
  }
  return suspects.filter((issue) => named.has(issue));
}

function isScoredBy(rules: readonly Rule[], { ids }: BoardIssue): boolean {
  return rules.some(({ scored }) => ids.some((id) => scored.has(id)));
}

/** An offer that meets every rule, proof that there is none, or neither for the effort allowed. */
export type Overlap = Picks | "none" | "unknown";

/** How many more options may be looked at. Several searches can share one. */
export interface Effort {
  left: number;
}

interface Choices {
  /** With what each costs each demand, against that demand's best on the issue. */
  readonly options: readonly { readonly id: OptionId; readonly losses: readonly number[] }[];
  readonly stakes: number;
}

/**
 * Branch and bound: a partial offer is given up once some demand is out of reach even with its own
 * best option on every remaining issue.
 */
export function findOverlap(menu: Menu, rules: readonly Rule[], effort: Effort): Overlap {
  effort.left -= POOLING_ROUNDS * sum(menu.map((options) => options.length));
  if (effort.left < 0) return "unknown";

  const demands = [...rules, poolRules(menu, rules)];
  const issues = menu
    .map((options, index) => ({ index, ...choicesOf(options, demands) }))
    .sort((a, b) => b.stakes - a.stakes);
  const picks = menu.map(() => 0);

  const extend = (depth: number, slacks: readonly number[]): boolean => {
    if (slacks.some((slack) => slack < 0)) return false;
    const issue = issues[depth];
    if (!issue) return true;
    return issue.options.some(({ id, losses }) => {
      if (--effort.left < 0) return false;
      picks[issue.index] = id;
      const remaining = slacks.map((slack, demand) => slack - (losses[demand] ?? 0));
      return extend(depth + 1, remaining);
    });
  };

  const slacks = demands.map(({ table, minimum }) => bestOn(menu, table) - minimum);
  if (extend(0, slacks)) return picks;
  return effort.left < 0 ? "unknown" : "none";
}

/** The cheapest for the pool, which is the last demand, come first. */
function choicesOf(ids: readonly OptionId[], demands: readonly Demand[]): Choices {
  const bests = demands.map(({ table }) => highestOf(table, ids));
  const options = ids.map((id) => ({
    id,
    losses: demands.map(({ table }, demand) => (bests[demand] ?? 0) - (table[id] ?? 0)),
  }));
  const bestForAll = options.find(({ losses }) => losses.every((loss) => loss === 0));
  if (bestForAll) return { options: [bestForAll], stakes: 0 };

  const pooledLoss = ({ losses }: { losses: readonly number[] }): number => losses.at(-1) ?? 0;
  return {
    options: options.sort((a, b) => pooledLoss(a) - pooledLoss(b)),
    stakes: mean(options.map(pooledLoss)),
  };
}

/** A total that an offer must reach. */
export type Demand = Pick<Rule, "table" | "minimum">;

const POOLING_ROUNDS = 40;
const LEARNING_RATE = 2;
/** Keeps the pool from refusing, by a rounding error, an offer that meets every rule exactly. */
const ROUNDING = 1e-9;

/**
 * An offer that meets every rule also meets any weighted sum of them, and such a sum cuts off far
 * more than each rule alone. Multiplicative weights look for the sum that is hardest to meet.
 */
function poolRules(menu: Menu, rules: readonly Rule[]): Demand {
  let shares = rules.map(() => 1 / rules.length);
  let hardest = combine(rules, shares);
  let leastSlack = Infinity;

  for (let round = 0; round < POOLING_ROUNDS; round++) {
    const pool = combine(rules, shares);
    const favourite = menu.map((options) => favouriteOf(pool.table, options));
    const slack = totalOf(pool.table, favourite) - pool.minimum;
    if (slack < leastSlack) [hardest, leastSlack] = [pool, slack];

    const raised = rules.map((rule, index) => {
      const shortfall = (rule.minimum - totalOf(rule.table, favourite)) / rangeOf(rule);
      return (shares[index] ?? 0) * Math.exp(LEARNING_RATE * Math.tanh(shortfall));
    });
    const total = sum(raised);
    shares = raised.map((share) => share / total);
  }
  return hardest;
}

function bestOn(menu: Menu, table: Float64Array): number {
  return sum(menu.map((options) => highestOf(table, options)));
}

function combine(rules: readonly Rule[], shares: readonly number[]): Demand {
  const table = new Float64Array(rules[0]?.table.length ?? 0);
  let minimum = -ROUNDING;
  rules.forEach((rule, index) => {
    const weight = (shares[index] ?? 0) / rangeOf(rule);
    addScaled(table, rule.table, weight);
    minimum += weight * rule.minimum;
  });
  return { table, minimum };
}

function favouriteOf(table: Float64Array, options: readonly OptionId[]): OptionId {
  return options.reduce((best, id) => ((table[id] ?? 0) > (table[best] ?? 0) ? id : best));
}
