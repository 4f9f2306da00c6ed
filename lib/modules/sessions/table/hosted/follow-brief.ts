import type { Bid } from "../plans/score";
import { fairShare, offersOf, type Revision, type Scene } from "./scene";
import { affordable, isAvoided, possibleBids } from "./taste";

/**
 * What a changed brief asks of the offers that stand. An offer that the person made themselves is
 * left alone, unless the brief has only now ruled its need out.
 */
export function followBrief(scene: Scene, before: Scene): Revision {
  const own = offersOf(scene, scene.me);
  const isOpen = ({ need }: Bid): boolean => scene.needs.some(({ title }) => title === need);
  const isNewlyAvoided = (need: string): boolean =>
    isAvoided(scene, need) && !isAvoided(before, need);
  const fixed = own.filter((bid) => !isOpen(bid) || (!bid.guessed && !isNewlyAvoided(bid.need)));

  const liked = (of: Scene): string[] =>
    possibleBids({ ...of, givenUp: [] }).flatMap((bid) => (bid.effort === "low" ? bid.need : []));
  const newlyLiked = liked(scene).filter((need) => !liked(before).includes(need));
  const afresh: Scene = {
    ...scene,
    givenUp: scene.givenUp.filter((need) => !newlyLiked.includes(need)),
    offers: scene.offers.filter((bid) => bid.seat !== scene.me || fixed.includes(bid)),
  };
  const wanted = possibleBids(afresh).filter(
    ({ need }) => newlyLiked.includes(need) || own.some((bid) => bid.need === need),
  );
  const kept = affordable(afresh, wanted);
  return {
    offer: kept.filter(({ need, effort }) =>
      own.every((bid) => bid.need !== need || bid.effort !== effort),
    ),
    withdraw: own
      .filter((bid) => !fixed.includes(bid) && kept.every(({ need }) => need !== bid.need))
      .map(({ need }) => need),
  };
}

/**
 * Once the talk is over, the agent also offers on what its person did not rule out, so that the
 * plans have something to choose from. What it traded away stays so, unless nobody has it.
 */
export function fallbackOffers(scene: Scene, tradedAway: readonly string[]): Bid[] {
  const takers = ({ need }: Bid): number => scene.offers.filter((bid) => bid.need === need).length;
  const wanted = possibleBids(scene)
    .filter((bid) => takers(bid) === 0 || !tradedAway.includes(bid.need))
    .sort((a, b) => takers(a) - takers(b));
  const most = 3 * fairShare(scene) - offersOf(scene, scene.me).length;
  return affordable(scene, wanted).filter((bid, index) => index < most || takers(bid) === 0);
}
