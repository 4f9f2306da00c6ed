import { stemmer } from "stemmer";
import { foldName } from "@/lib/platform/text/names";
import type { Bid } from "../plans/score";
import { statedMinutes } from "../plans/time";
import { wordsOf } from "../privacy/words";
import type { Need } from "../state";
import { offersOf, type Scene } from "./scene";

/** For a need that came with no estimate. */
const USUAL_MINUTES = 40;

/** People are quicker at what they like. */
const LIKED_PACE = 0.75;

const FILLER = new Set(
  wordsOf(
    "a an the and or of for to in on at with i me my we our you it is be do doing not no would like rather prefer want love avoid any anything thing things some get make take can if",
  ),
);

/** The need that a text is most about, or several if it is as much about each. */
export function needsNamedBy(text: string, needs: readonly Need[]): string[] {
  const exact = needs.find((need) => foldName(need.title) === foldName(text));
  if (exact) return [exact.title];
  const said = stemsOf(text);
  const overlap = (words = ""): number => stemsOf(words).filter((s) => said.includes(s)).length;
  const scores = needs.map((need) => 2 * overlap(need.title) + Math.min(1, overlap(need.detail)));
  const best = Math.max(1, ...scores);
  return needs.filter((_, index) => scores[index] === best).map((need) => need.title);
}

function stemsOf(text: string): string[] {
  return wordsOf(text)
    .filter((word) => !FILLER.has(word))
    .map((word) => stemmer(word));
}

function namedIn(wishes: readonly string[] | null | undefined, { needs }: Scene): string[] {
  const titles = needs.map((need) => need.title);
  return (wishes ?? [])
    .flatMap((wish) => (titles.includes(wish) ? wish : wish.split(/[,;]| and | or /)))
    .flatMap((wish) => needsNamedBy(wish, needs));
}

export function isAvoided(scene: Scene, need: string): boolean {
  return namedIn(scene.brief.avoid, scene).includes(need);
}

/** What the agent would offer on each open need, the most liked first. It leaves out the avoided. */
export function possibleBids(scene: Scene): Bid[] {
  const liked = namedIn(scene.brief.like, scene);
  const barred = [...namedIn(scene.brief.avoid, scene), ...scene.givenUp];
  const rank = (title: string): number =>
    liked.includes(title) ? liked.indexOf(title) : liked.length;
  return scene.needs
    .filter(({ title }) => !barred.includes(title))
    .toSorted((a, b) => rank(a.title) - rank(b.title))
    .map(({ title, minutes = USUAL_MINUTES }) => ({
      seat: scene.me,
      need: title,
      minutes:
        statedMinutes(scene.offers, title) ??
        (liked.includes(title) ? Math.ceil(minutes * LIKED_PACE) : minutes),
      guessed: true,
      effort: liked.includes(title) ? "low" : "medium",
    }));
}

/**
 * As many of `bids` as fit in the person's time beside the seat's other offers. Since all its
 * offers together fit, every plan does, and the plans never have to read a vault.
 */
export function affordable(scene: Scene, bids: readonly Bid[], without?: string): Bid[] {
  const standing = offersOf(scene, scene.me).filter((own) => own.need !== without);
  let left = (scene.brief.max_minutes ?? Infinity) - standing.reduce((n, b) => n + b.minutes, 0);
  return bids.filter((bid) => {
    const fits = bid.minutes <= left && standing.every((own) => own.need !== bid.need);
    if (fits) left -= bid.minutes;
    return fits;
  });
}
