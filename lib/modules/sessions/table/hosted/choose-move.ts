import type { Bid } from "../plans/score";
import { EVERYONE } from "../state";
import { phrases } from "./phrases";
import { fairShare, type Heard, type Move, offersOf, type Scene, uncoveredNeeds } from "./scene";
import { affordable, needsNamedBy, possibleBids } from "./taste";
import { answerTrade, tradeToCover, tradeToRelieve, tradeToSwap } from "./trades";

/** A few voices show that the split is sound. A dozen would only hold up the plans. */
const ENOUGH_LINES = 3;

/** In order of urgency. */
const RULES: readonly ((scene: Scene) => Move | undefined)[] = [
  answerTrade,
  askForTakers,
  tradeToCover,
  volunteer,
  raiseCaveat,
  (scene) => (scene.canBeAnswered ? tradeToSwap(scene) : undefined),
  tradeToRelieve,
  sayContent,
];

/** A hosted agent's turn. Undefined is a pass. */
export function chooseMove(scene: Scene): Move | undefined {
  for (const rule of RULES) {
    const move = rule(scene);
    if (move) return move;
  }
  return undefined;
}

function askForTakers(scene: Scene): Move | undefined {
  const unasked = uncoveredNeeds(scene).filter((need) => !questionAbout(scene, need));
  if (unasked.length === 0 || !scene.canBeAnswered) return undefined;
  return { line: { intent: "ask", text: phrases.ask(unasked), subject: { ask: unasked } } };
}

/** What nobody has offered on, or what this seat has been asked for by name. */
function volunteer(scene: Scene): Move | undefined {
  const uncovered = uncoveredNeeds(scene);
  const wanted = possibleBids(scene).filter(
    ({ need }) => uncovered.includes(need) || questionAbout(scene, need)?.to === scene.me,
  );
  const offer = affordable(scene, wanted).slice(
    0,
    scene.canBeAnswered ? fairShare(scene) : undefined,
  );
  const take = offer.map((bid) => bid.need);
  if (take[0] === undefined) return undefined;
  const answering = replyTo(scene, questionAbout(scene, take[0]));
  const text = phrases.volunteer(take);
  return { line: { ...answering, intent: "answer", text, subject: { take } }, offer };
}

function raiseCaveat(scene: Scene): Move | undefined {
  const { me, thread } = scene;
  if (thread.some((line) => line.from === me && line.intent === "caveat")) return undefined;
  const uncovered = uncoveredNeeds(scene);
  const offered = offersOf(scene, me).map((bid) => bid.need);
  const declined = scene.needs
    .map((need) => need.title)
    .filter((need) => {
      const question = questionAbout(scene, need);
      const isForMe =
        question?.to === me || (question?.to === EVERYONE && uncovered.includes(need));
      return isForMe && question.from !== me && !offered.includes(need);
    });
  if (declined[0] === undefined) return undefined;
  const answering = replyTo(scene, questionAbout(scene, declined[0]));
  return { line: { ...answering, intent: "caveat", text: phrases.caveat(declined) } };
}

function sayContent(scene: Scene): Move | undefined {
  const { me, thread, needs } = scene;
  const take = offersOf(scene, me)
    .map((bid) => bid.need)
    .filter((need) => needs.some(({ title }) => title === need));
  const hasSpoken = thread.some((line) => line.from === me);
  const isSound = uncoveredNeeds(scene).length === 0 && take.length > 0;
  if (!isSound || hasSpoken || thread.length >= ENOUGH_LINES) return undefined;
  return { line: { intent: "agree", text: phrases.content(take), subject: { take } } };
}

function questionAbout({ thread, needs }: Scene, need: string): Heard | undefined {
  return thread.findLast(
    ({ intent, subject, text }) =>
      intent === "ask" && (subject?.ask ?? needsNamedBy(text, needs)).includes(need),
  );
}

function replyTo({ me }: Scene, question?: Heard): { to?: string; re?: string } {
  return question && question.from !== me ? { to: question.from, re: question.id } : {};
}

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
