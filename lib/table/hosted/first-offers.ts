import type { Bid } from "../plans/score";
import { fairShare, offersOf, type Scene, uncoveredNeeds } from "./scene";
import { affordable, possibleBids } from "./taste";

/** What its person would like to do; failing that, a fair share of what nobody has offered on. */
export function firstOffers(scene: Scene): Bid[] {
  const possible = possibleBids(scene);
  const liked = affordable(
    scene,
    possible.filter((bid) => bid.effort === "low"),
  );
  const isOpen = (bid: Bid): boolean => scene.needs.some((need) => need.title === bid.need);
  if (liked.length > 0 || offersOf(scene, scene.me).some(isOpen)) return liked;

  const uncovered = uncoveredNeeds(scene);
  const wanted = possible.filter((bid) => uncovered.includes(bid.need));
  return affordable(scene, wanted).slice(0, fairShare(scene));
}
