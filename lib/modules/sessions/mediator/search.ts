import { uniformInt } from "pure-rand/distribution/uniformInt";
import type { RandomGenerator } from "pure-rand/types/RandomGenerator";
import type { Belief } from "./belief";
import { keyOf, type OptionId, type Picks } from "./board";
import type { Menu } from "./menu";
import { sum } from "./statistics";

export interface Candidate {
  readonly picks: Picks;
  /** Of every seat accepting. */
  readonly logChance: number;
}

export interface Search {
  readonly menu: Menu;
  readonly beliefs: readonly Belief[];
  /** The keys of offers to pass over. */
  readonly excluded: ReadonlySet<string>;
  /** Where to begin if the menu is too large to enumerate. */
  readonly starts: readonly Picks[];
  readonly random: RandomGenerator;
}

/** Offers whose chances are within this share of each other count as equally likely. */
const TOLERANCE = 0.02;
const MOST_ENUMERATED = 20_000;
/** Work is counted in multiplications and not timed, so that a slow machine gives the same offer. */
const MOST_WORK = 60_000_000;
const MOST_CLIMBS = 40;
const ISSUES_SHAKEN = 3;

/** The offers likeliest to be accepted by all. Empty only if every offer is excluded. */
export function findLikeliest(search: Search): Candidate[] {
  const shortlist = new Shortlist(search);
  const offers = search.menu.reduce((count, options) => count * options.length, 1);
  if (offers <= MOST_ENUMERATED) enumerate(search.menu, shortlist);
  else climbRepeatedly(search, shortlist);
  return shortlist.likeliest();
}

/** Weighs offers, and keeps those that come near the best so far. */
class Shortlist {
  best?: Candidate;
  work = 0;
  private readonly kept = new Map<string, Candidate>();
  private readonly costPerOption: number;

  constructor(private readonly search: Search) {
    this.costPerOption = sum(search.beliefs.map((belief) => belief.cost));
  }

  /** Tries every option of one issue, and returns the best offer among them that is not excluded. */
  vary(base: Picks, issue: number): Candidate | undefined {
    const { menu, beliefs, excluded } = this.search;
    const options = menu[issue] ?? [];
    const rest = base.toSpliced(issue, 1);
    const judges = beliefs.map((belief) => belief.given(rest));
    this.work += (options.length + rest.length) * this.costPerOption;

    let winner: Candidate | undefined;
    for (const option of options) {
      let logChance = 0;
      for (const judge of judges) logChance += judge(option);
      const wins = !winner || logChance > winner.logChance;
      if (!wins && !this.isNearBest(logChance)) continue;
      const candidate = { picks: base.with(issue, option), logChance };
      const key = keyOf(candidate.picks);
      if (excluded.has(key)) continue;
      if (wins) winner = candidate;
      if (this.isNearBest(logChance)) this.kept.set(key, candidate);
      if (!this.best || logChance > this.best.logChance) this.best = candidate;
    }
    return winner;
  }

  likeliest(): Candidate[] {
    return [...this.kept.values()].filter(({ logChance }) => this.isNearBest(logChance));
  }

  private isNearBest(logChance: number): boolean {
    return !this.best || logChance >= this.best.logChance - TOLERANCE;
  }
}

function enumerate(menu: Menu, shortlist: Shortlist): void {
  const sizes = menu.map((options) => options.length);
  const widest = sizes.indexOf(Math.max(...sizes));
  const extend = (picks: Picks): void => {
    const options = menu[picks.length];
    if (!options) shortlist.vary(picks, widest);
    else
      for (const id of picks.length === widest ? options.slice(0, 1) : options)
        extend([...picks, id]);
  };
  extend([]);
}

/** Iterated local search: from each start, then from the best so far with a few issues shaken. */
function climbRepeatedly({ menu, starts, random }: Search, shortlist: Shortlist): void {
  const anyOf = (options: readonly OptionId[]): OptionId =>
    options[uniformInt(random, 0, options.length - 1)] ?? 0;
  const shake = (picks: Picks = []): Picks =>
    menu.map((options, issue) => {
      const isShaken = uniformInt(random, 1, menu.length) <= ISSUES_SHAKEN;
      return (isShaken ? undefined : picks[issue]) ?? anyOf(options);
    });

  for (let count = 0; count < MOST_CLIMBS && shortlist.work < MOST_WORK; count++) {
    climb(starts[count] ?? shake(shortlist.best?.picks), shortlist);
  }
}

function climb(start: Picks, shortlist: Shortlist): void {
  let here: Candidate = { picks: start, logChance: -Infinity };
  let unchanged = 0;
  for (let step = 0; unchanged < start.length && shortlist.work < MOST_WORK; step++) {
    const next = shortlist.vary(here.picks, step % start.length);
    const isBetter = next && next.logChance > here.logChance + 1e-12;
    if (isBetter) here = next;
    unchanged = isBetter ? 1 : unchanged + 1;
  }
}
