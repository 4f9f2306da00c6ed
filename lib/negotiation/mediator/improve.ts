import { keyOf, type OptionId, type Picks } from "./board";
import type { Declaration } from "./declaration";
import type { Menu } from "./menu";

/**
 * Swaps each option for one that, by their own declarations, no seat likes less and some seat likes
 * more. Beliefs are estimates, and now and then favour the wrong one of such a pair.
 */
export function improve(
  offer: Picks,
  menu: Menu,
  declarations: readonly Declaration[],
  excluded: ReadonlySet<string>,
): Picks {
  let picks = offer;
  menu.forEach((options, issue) => {
    for (const option of options) {
      const gains = declarations.map((each) => gainOf(each, issue, picks[issue] ?? option, option));
      const dominates = gains.every((gain) => gain >= 0) && gains.some((gain) => gain > 0);
      const swapped = picks.with(issue, option);
      if (dominates && !excluded.has(keyOf(swapped))) picks = swapped;
    }
  });
  return picks;
}

/** Only its sign matters. Negative also where the declaration does not say. */
function gainOf(
  { points, issues }: Declaration,
  issue: number,
  from: OptionId,
  to: OptionId,
): number {
  const { isScored = false, ranking = [] } = issues[issue] ?? {};
  if (points && isScored) return (points.table[to] ?? 0) - (points.table[from] ?? 0);
  if (!ranking.includes(to)) return -1;
  return ranking.includes(from) ? ranking.indexOf(from) - ranking.indexOf(to) : 1;
}
