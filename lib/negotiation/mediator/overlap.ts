import { highestOf, type OptionId, type Picks } from "./board";
import type { Menu } from "./menu";
import type { Rule } from "./points";
import { bestOn, type Demand, POOLING_ROUNDS, poolRules } from "./pool-rules";
import { mean, sum } from "./statistics";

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
