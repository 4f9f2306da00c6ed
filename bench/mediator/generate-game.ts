import { Dice } from "./dice";
import { allOffers, bestPointsOf, type Game, pointsOf } from "./game";

export interface Shape {
  readonly seats: readonly [fewest: number, most: number];
  readonly issues: number;
  readonly options: readonly [fewest: number, most: number];
  /** The share of all offers that suit everyone. */
  readonly overlap: number;
}

export const USUAL_SHAPE: Shape = { seats: [4, 6], issues: 5, options: [3, 4], overlap: 0.03 };

const SAMPLED_OFFERS = 5000;

/** Points are random. The minimums rise together, each as a share of its seat's best. */
export function generateGame(shape: Shape, seed: number): Game {
  const dice = new Dice(seed);
  const agenda = names("issue", shape.issues).map((name) => ({
    name,
    options: names("option", dice.between(...shape.options)),
  }));
  const players = names("seat", dice.between(...shape.seats)).map((handle) => ({
    handle,
    scores: Object.fromEntries(
      agenda.map(({ name, options }) => [
        name,
        Object.fromEntries(options.map((option) => [option, dice.between(0, 100)])),
      ]),
    ),
    minimum: 0,
  }));

  const offers =
    allOffers(agenda) ?? Array.from({ length: SAMPLED_OFFERS }, () => dice.offer(agenda));
  const rated = players.map((player) => ({ player, best: bestPointsOf(player) }));
  const levels = offers
    .map((offer) => Math.min(...rated.map(({ player, best }) => pointsOf(player, offer) / best)))
    .sort((a, b) => b - a);
  const level = levels[Math.max(0, Math.round(shape.overlap * levels.length) - 1)] ?? 0;
  return {
    agenda,
    players: rated.map(({ player, best }) => ({ ...player, minimum: Math.floor(level * best) })),
  };
}

function names(prefix: string, count: number): string[] {
  return Array.from({ length: count }, (_, index) => `${prefix}-${index + 1}`);
}
