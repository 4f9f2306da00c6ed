import { makePlans } from "../plans/make-plans";
import { type Bid, STRAIN } from "../plans/score";
import type { Subject } from "../state";
import { phrases } from "./phrases";
import {
  hasOtherTaker,
  type Heard,
  type Move,
  offerOf,
  offersOf,
  type Revision,
  type Scene,
  uncoveredNeeds,
} from "./scene";
import { affordable, needsNamedBy, possibleBids } from "./taste";

/** Two seats want the same need while another has nobody: this one moves over. */
export function tradeToCover(scene: Scene): Move | undefined {
  const uncovered = uncoveredNeeds(scene);
  const wanted = possibleBids(scene).filter((bid) => uncovered.includes(bid.need));
  for (const own of openOffers(scene, scene.me)) {
    const [take] = affordable(scene, wanted, own.need);
    const rival = scene.offers.find(
      (bid) => bid.need === own.need && bid.seat !== scene.me && strain(bid) <= strain(own),
    );
    if (take && rival) {
      return { ...propose(rival.seat, take.need, own.need), offer: [take], withdraw: [own.need] };
    }
  }
  return undefined;
}

/** This seat would find another's need easier than its own, and the other is not at ease either. */
export function tradeToSwap(scene: Scene): Move | undefined {
  const unoffered = possibleBids(scene).filter((bid) => !offerOf(scene, scene.me, bid.need));
  for (const own of openOffers(scene, scene.me)) {
    for (const take of unoffered.filter((bid) => strain(bid) < strain(own))) {
      const holder = scene.offers.find((bid) => bid.need === take.need && strain(bid) > 0);
      const fits = affordable(scene, [take], own.need).length > 0;
      if (holder && fits && !hasProposed(scene, take.need)) {
        return propose(holder.seat, take.need, own.need);
      }
    }
  }
  return undefined;
}

/** Even the most even plan leaves another seat with much more than this one. */
export function tradeToRelieve(scene: Scene): Move | undefined {
  const needs = [...new Set(scene.offers.map((bid) => bid.need))];
  const plans = makePlans(needs, scene.offers, scene.seats);
  const loads = plans.find((plan) => plan.best_at.includes("most_even"))?.loads ?? [];
  const mine = loads.find((load) => load.seat === scene.me)?.minutes ?? 0;
  for (const load of loads.toSorted((a, b) => b.minutes - a.minutes)) {
    const helpful = possibleBids(scene).filter(
      (bid) => load.needs.includes(bid.need) && mine + bid.minutes < load.minutes,
    );
    const [take] = load.needs.length > 1 ? affordable(scene, helpful) : [];
    if (take) return { ...propose(load.seat, take.need), offer: [take] };
  }
  return undefined;
}

/** Agrees to a trade put to this seat if it leaves its person no worse off. */
export function answerTrade(scene: Scene): Move | undefined {
  const { me, thread } = scene;
  const isUnanswered = ({ id }: Heard): boolean =>
    !thread.some((l) => l.from === me && l.re === id);
  const trade = thread.find((l) => l.intent === "trade" && l.to === me && isUnanswered(l));
  if (!trade) return undefined;

  const reply = { to: trade.from, re: trade.id };
  const { take: [theirs] = [], give: mine } = trade.subject ?? readTrade(scene, trade.text);
  // Only a hosted agent whose trade is still its last word is sure to take what it asked for.
  const isFirm = trade.subject && thread.findLast((line) => line.from === trade.from) === trade;
  const canLetGo = theirs !== undefined && (isFirm || hasOtherTaker(scene, theirs));
  const revision = takeInExchange(scene, mine, canLetGo ? theirs : undefined);
  return revision && (mine ?? theirs)
    ? { line: { ...reply, intent: "agree", text: phrases.agree(mine, theirs) }, ...revision }
    : { line: { ...reply, intent: "disagree", text: phrases.disagree(mine) } };
}

/** The proposer's half of a swap, once the other seat has agreed to it. */
export function completeTrade(scene: Scene, agreement: Heard): Revision | undefined {
  const trade = scene.thread.find((line) => line.id === agreement.re && line.from === scene.me);
  const { take: [take] = [], give } = trade?.subject ?? {};
  if (agreement.intent !== "agree" || trade?.to !== agreement.from || !take || !give)
    return undefined;
  return takeInExchange(scene, take, hasOtherTaker(scene, give) ? give : undefined);
}

function takeInExchange(scene: Scene, gain?: string, loss?: string): Revision | undefined {
  const lost = loss === undefined ? undefined : offerOf(scene, scene.me, loss);
  if (gain === undefined || offerOf(scene, scene.me, gain)) return { offer: [], withdraw: [] };
  const bid = possibleBids(scene).find(({ need }) => need === gain);
  if (!bid || (lost && strain(bid) > strain(lost))) return undefined;
  const offer = affordable(scene, [bid], lost?.need);
  return offer.length > 0 ? { offer, withdraw: lost ? [lost.need] : [] } : undefined;
}

/** In an outside agent's prose, what follows "you" is asked of this seat. */
function readTrade({ needs }: Scene, text: string): Subject {
  const clauses = text.split(/(?=\b(?:you|I)\b)/i);
  const namedAfter = (pronoun: RegExp): string | undefined =>
    needsNamedBy(clauses.filter((clause) => pronoun.test(clause)).join(" "), needs)[0];
  const take = namedAfter(/^I\b/i);
  return { take: take === undefined ? [] : [take], give: namedAfter(/^you\b/i) };
}

function propose(to: string, take: string, give?: string): Move {
  const subject = { take: [take], give };
  return { line: { intent: "trade", to, text: phrases.trade(take, give), subject } };
}

function hasProposed({ thread, me }: Scene, need: string): boolean {
  return thread.some((line) => line.from === me && line.subject?.take?.includes(need));
}

function openOffers(scene: Scene, seat: string): Bid[] {
  return offersOf(scene, seat).filter((bid) => scene.needs.some(({ title }) => title === bid.need));
}

function strain(bid: Bid): number {
  return STRAIN[bid.effort];
}
