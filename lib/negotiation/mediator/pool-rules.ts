import { highestOf, type OptionId, totalOf } from "./board";
import type { Menu } from "./menu";
import { rangeOf, type Rule } from "./points";
import { addScaled, sum } from "./statistics";

/** A total that an offer must reach. */
export type Demand = Pick<Rule, "table" | "minimum">;

export const POOLING_ROUNDS = 40;
const LEARNING_RATE = 2;
/** Keeps the pool from refusing, by a rounding error, an offer that meets every rule exactly. */
const ROUNDING = 1e-9;

/**
 * An offer that meets every rule also meets any weighted sum of them, and such a sum cuts off far
 * more than each rule alone. Multiplicative weights look for the sum that is hardest to meet.
 */
export function poolRules(menu: Menu, rules: readonly Rule[]): Demand {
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

export function bestOn(menu: Menu, table: Float64Array): number {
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
