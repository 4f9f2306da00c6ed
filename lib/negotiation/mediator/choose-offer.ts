import type { RandomGenerator } from "pure-rand/types/RandomGenerator";
import type { Belief } from "./belief";
import { type Board, keyOf, type OptionId, type Picks } from "./board";
import { gatherClues } from "./clues";
import { chooseFairest } from "./fairest";
import { improve } from "./improve";
import { learnBelief } from "./learned-belief";
import type { Menu } from "./menu";
import { type Profile, rulesOut } from "./profile";
import { believeRule } from "./rule-belief";
import { findLikeliest } from "./search";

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
 * What the mediator would table next if this seat refused the standing offer. So it tells the seat
 * no more about the others than that refusal would, a round later.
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
  const suggestion = findBest(groundwork, beliefs, refusedKeys([...profiles, { votes }]));
  return suggestion && !rulesOut(seat, suggestion) ? suggestion : undefined;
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
