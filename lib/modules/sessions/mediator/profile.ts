import { type Belief, believeRule, chanceOf, learnBelief } from "./belief";
import { type Board, holdsAny, isComplete, type Picks, toPicks } from "./board";
import { gatherClues, readVotes, type Vote } from "./clues";
import { type Declaration, readDeclaration } from "./declaration";
import { meets, type Rule } from "./points";
import { buildPrior, type Prior } from "./prior";
import type { Situation } from "./situation";

/** Everything that is known about one seat. */
export interface Profile {
  readonly handle: string;
  readonly declaration: Declaration;
  readonly prior: Prior;
  readonly votes: readonly Vote[];
  /** The declared rule, for as long as the seat's answers have agreed with it. */
  readonly rule?: Rule;
  readonly belief: Belief;
}

export function buildProfiles(board: Board, { seats, rounds }: Situation): Profile[] {
  const asked = seats.flatMap(({ position = {} }) => toPicks(board, position));
  const positions = new Set(asked.filter((id) => id !== undefined));

  return seats.map((seat) => {
    const declaration = readDeclaration(board, seat);
    const prior = buildPrior(declaration, positions);
    const votes = readVotes(board, rounds, seat);
    const rule = keptRule(declaration, votes);
    const belief = rule
      ? believeRule(rule)
      : learnBelief(prior, gatherClues(board, votes, declaration.never));
    return { handle: seat.handle, declaration, prior, votes, rule, belief };
  });
}

function keptRule({ rule, never }: Declaration, votes: readonly Vote[]): Rule | undefined {
  if (!rule) return undefined;
  const telling = votes.filter(({ offer }) => isComplete(offer) && !holdsAny(offer, never));
  return telling.every(({ offer, accepted }) => accepted === meets(rule, offer)) ? rule : undefined;
}

export function rulesOut({ rule, declaration }: Profile, offer: Picks): boolean {
  return holdsAny(offer, declaration.never) || (rule !== undefined && !meets(rule, offer));
}

export function chanceOfAccepting(profile: Profile, offer: Picks): number {
  return rulesOut(profile, offer) ? 0 : chanceOf(profile.belief, offer);
}
