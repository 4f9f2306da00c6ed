import type { OptionId, Picks } from "./board";

/** What the mediator expects of one seat. */
export interface Belief {
  /**
   * The logarithm of the chance that the seat accepts `rest` completed by one more option. Searches
   * vary one issue at a time, so the work on the other issues is done once.
   */
  given(rest: Picks): (option: OptionId) => number;
  /** The multiplications that one option costs, by which searches budget their work. */
  readonly cost: number;
}

export function chanceOf(belief: Belief, [first = 0, ...rest]: Picks): number {
  return Math.exp(belief.given(rest)(first));
}
