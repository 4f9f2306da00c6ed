import type { Belief } from "./belief";
import { totalOf } from "./board";
import { rangeOf, type Rule } from "./points";

/** Far below the log chance of any offer that is merely unlikely. */
const RULED_OUT = -100;
/** Leads a search towards offers that fall short by less. */
const SLOPE_BELOW = 3000;
/** Leads a search towards offers that suit the worst-off, and is too slight to count as a chance. */
const SLOPE_ABOVE = 1e-4;
const CARE_FOR_THE_WORST_OFF = 12;

/** A seat taken at its word. `weight` multiplies what it costs to fall short of its minimum. */
export function believeRule(rule: Rule, weight = 1): Belief {
  const { table, minimum, worst } = rule;
  const range = rangeOf(rule);
  return {
    cost: 10,
    given(rest) {
      const restTotal = totalOf(table, rest);
      return (option) => {
        const total = restTotal + (table[option] ?? 0);
        if (total < minimum) {
          return weight * (RULED_OUT - SLOPE_BELOW * Math.min(1, (minimum - total) / range));
        }
        return -SLOPE_ABOVE * Math.exp((CARE_FOR_THE_WORST_OFF * (worst - total)) / range);
      };
    },
  };
}
