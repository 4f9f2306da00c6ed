import { uniformInt } from "pure-rand/distribution/uniformInt";
import type { RandomGenerator } from "pure-rand/types/RandomGenerator";
import { type Belief, believeRule, learnBelief } from "./belief";
import {
  type Board,
  highestOf,
  keyOf,
  lowestOf,
  type OptionId,
  type Picks,
  totalOf,
} from "./board";
import { gatherClues, type Vote } from "./clues";
import type { Declaration } from "./declaration";
import type { Menu } from "./menu";
import { type Profile, rulesOut } from "./profile";
import { type Candidate, findLikeliest } from "./search";
import { sum } from "./statistics";

/** What one mediation has worked out before it looks for offers. */
export interface Groundwork {
  readonly board: Board;
  readonly menu: Menu;
  readonly profiles: readonly Profile[];
  readonly avoided: ReadonlySet<OptionId>;
  /** Offers on the menu that are worth searching from. */
  readonly starts: readonly Picks[];
  readonly random: RandomGenerator;
}

/** An untried offer while one has a chance, and otherwise one of the refused. */
export function chooseOffer(groundwork: Groundwork): Picks {
  const { profiles, menu } = groundwork;
  const beliefs = profiles.map(({ belief }) => belief);
  const hasChance = (offer: Picks): boolean => !profiles.some((each) => rulesOut(each, offer));

  const untried = findBest(groundwork, beliefs, refusedKeys(profiles));
  if (untried && hasChance(untried)) return untried;

  const likeliest = findBest(groundwork, beliefs, new Set()) ?? menu.map(([first = 0]) => first);
  if (!hasChance(likeliest)) return untried ?? likeliest;
  const lastRefused = refusedKeys(profiles.map(({ votes }) => ({ votes: votes.slice(-1) })));
  const another = findBest(groundwork, beliefs, lastRefused);
  return another && hasChance(another) ? another : likeliest;
}

/**
 * What the mediator would table next if this seat refused the standing offer, among the offers that
 * by the seat's own word are no worse for it.
 */
export function suggestOffer(
  groundwork: Groundwork,
  seat: Profile,
  standing: Picks,
): Picks | undefined {
  const { board, profiles } = groundwork;
  const votes = [...seat.votes, { offer: standing, accepted: false }];
  // The seat's own minimum outweighs all the others': it must be able to stand behind the offer.
  const own = seat.rule
    ? believeRule(seat.rule, 100 * profiles.length)
    : learnBelief(seat.prior, gatherClues(board, votes, seat.declaration.never));
  const beliefs = profiles.map((profile) => (profile === seat ? own : profile.belief));
  const excluded = refusedKeys([...profiles, { votes }]);
  const { points, issues } = seat.declaration;

  // Points can make up on one issue for a loss on another. A ranking does not say what would.
  for (const tradesPoints of points ? [true, false] : [false]) {
    const menu = groundwork.menu.map((options, issue) =>
      options.filter(
        (option) =>
          (tradesPoints && issues[issue]?.isScored) ||
          !isWorse(seat, issue, standing[issue] ?? option, option),
      ),
    );
    if (menu.some((options) => options.length === 0)) continue;
    const starts = groundwork.starts.filter((start) =>
      start.every((option, issue) => menu[issue]?.includes(option)),
    );
    const best = findBest({ ...groundwork, menu, starts }, beliefs, excluded);
    if (!best || rulesOut(seat, best)) continue;
    if (!points || totalOf(points.table, best) >= totalOf(points.table, standing)) return best;
  }
  return undefined;
}

/** By its scores or its ranking, or because it has countered to get from `to` to `from`. */
function isWorse(seat: Profile, issue: number, from: OptionId, to: OptionId): boolean {
  const { declaration, votes } = seat;
  const { isScored = false, ranking = [] } = declaration.issues[issue] ?? {};
  if (isScored || ranking.includes(from)) return gainOf(declaration, issue, from, to) < 0;
  const hasAskedFor = ({ offer, counter }: Vote): boolean =>
    offer[issue] === to && counter?.offer[issue] === from;
  return from !== to && !ranking.includes(to) && votes.some(hasAskedFor);
}

function findBest(
  { board, menu, profiles, avoided, starts, random }: Groundwork,
  beliefs: readonly Belief[],
  excluded: ReadonlySet<string>,
): Picks | undefined {
  const likeliest = findLikeliest({ menu, beliefs, excluded, starts, random });
  const fairest = chooseFairest(likeliest, board, profiles, avoided, random);
  const declarations = profiles.map(({ declaration }) => declaration);
  return fairest && improve(fairest, menu, declarations, excluded);
}

function refusedKeys(seats: readonly Pick<Profile, "votes">[]): Set<string> {
  const refusals = seats.flatMap(({ votes }) => votes.filter(({ accepted }) => !accepted));
  return new Set(refusals.map(({ offer }) => keyOf(offer)));
}

const ROUNDING = 1e-12;

/**
 * Among equally likely offers: the best for the worst-off seat, then for all together (so that none
 * of them dominates it), then the one with fewest avoided options, then the likeliest, then by lot.
 */
function chooseFairest(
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

/**
 * Swaps each option for one that, by their own declarations, no seat likes less and some seat likes
 * more. Beliefs are estimates, and now and then favour the wrong one of such a pair.
 */
function improve(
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
