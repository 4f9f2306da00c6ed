import type { Issue } from "@/lib/modules/graph/contract";
import { type Offer, type Round, sum } from "@/lib/modules/sessions";
import type { ReplyInput } from "@/lib/modules/sessions/contract";
import { type Player, pointsOf, scoreOf } from "./game";

/**
 * Accepts exactly when its points reach its minimum. If it would reject and may counter, it offers
 * the untried deal acceptable to itself that changes the fewest issues, the best for itself of those.
 */
export function answer(
  player: Player,
  agenda: readonly Issue[],
  round: Round,
  tried: readonly Offer[],
): ReplyInput {
  if (pointsOf(player, round.offer) >= player.minimum) return { action: "accept" };
  if (round.mayCounter !== player.handle) return { action: "reject" };

  const isUntried = (offer: Offer): boolean =>
    !tried.some((other) => agenda.every(({ name }) => other[name] === offer[name]));
  for (let changes = 1; changes <= agenda.length; changes++) {
    const offer = bestCounter(player, agenda, round.offer, changes, isUntried);
    if (offer) return { action: "counter_offer", offer };
  }
  return { action: "reject" };
}

/** Branch and bound, since a large agenda cannot be listed. */
function bestCounter(
  player: Player,
  agenda: readonly Issue[],
  standing: Offer,
  changes: number,
  isUntried: (offer: Offer) => boolean,
): Offer | undefined {
  const moves = agenda
    .map(({ name, options }) => {
      const others = options.filter((option) => option !== standing[name]);
      const highest = Math.max(...others.map((option) => scoreOf(player, name, option)));
      return { name, others, gain: highest - scoreOf(player, name, standing[name]) };
    })
    .filter(({ others }) => others.length > 0)
    .sort((a, b) => b.gain - a.gain);

  let best: Offer | undefined;
  const extend = (offer: Offer, from: number, left: number): void => {
    const gains = moves.slice(from, from + left).map(({ gain }) => gain);
    const reach = pointsOf(player, offer) + sum(gains);
    if (reach < player.minimum || (best && reach <= pointsOf(player, best))) return;
    if (left === 0 && isUntried(offer)) best = offer;
    const move = moves[from];
    if (left === 0 || !move) return;
    for (const option of move.others) extend({ ...offer, [move.name]: option }, from + 1, left - 1);
    extend(offer, from + 1, left);
  };
  extend(standing, 0, changes);
  return best;
}
