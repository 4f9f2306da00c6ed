import type { Issue } from "@/lib/modules/graph/contract";
import { type Offer, sum } from "@/lib/modules/sessions";

export interface Player {
  readonly handle: string;
  readonly scores: Record<string, Record<string, number>>;
  readonly minimum: number;
}

export interface Game {
  readonly agenda: readonly Issue[];
  readonly players: readonly Player[];
}

const MOST_ENUMERATED = 100_000;

export function scoreOf(player: Player, issue: string, option = ""): number {
  return player.scores[issue]?.[option] ?? 0;
}

export function pointsOf(player: Player, offer: Offer): number {
  let points = 0;
  for (const issue in offer) points += scoreOf(player, issue, offer[issue]);
  return points;
}

export function bestPointsOf(player: Player): number {
  return sum(Object.values(player.scores).map((scores) => Math.max(...Object.values(scores))));
}

/** Undefined for an agenda with too many to list. */
export function allOffers(agenda: readonly Issue[]): Offer[] | undefined {
  const count = agenda.reduce((product, { options }) => product * options.length, 1);
  if (count > MOST_ENUMERATED) return undefined;
  return agenda.reduce<Offer[]>(
    (offers, { name, options }) =>
      offers.flatMap((offer) => options.map((option) => ({ ...offer, [name]: option }))),
    [{}],
  );
}

/** By the players' true points. Undefined for an agenda too large to check. */
export function isParetoOptimal({ agenda, players }: Game, deal: Offer): boolean | undefined {
  const dominates = (offer: Offer): boolean =>
    players.every((player) => pointsOf(player, offer) >= pointsOf(player, deal)) &&
    players.some((player) => pointsOf(player, offer) > pointsOf(player, deal));
  return allOffers(agenda)?.every((offer) => !dominates(offer));
}
