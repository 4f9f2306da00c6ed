import { listOf } from "@/lib/platform/text/list-of";
import { clip } from "@/lib/platform/text/one-line";
import { notOverruled } from "../notes/read-wishes";
import type { Brief, FeedItem, InferredWish } from "../schemas/brief";
import type { Intent } from "../schemas/talk";
import type { Sentence } from "./addressee";
import type { Move, Revision } from "./scene";

/** Three titles of this length, and the words around them, fit in a line. */
const LONGEST_TITLE = 64;
const MOST_TITLES = 3;

function name(need: string): string {
  return `“${clip(need, LONGEST_TITLE)}”`;
}

function list(needs: readonly string[]): string {
  const names = needs.slice(0, MOST_TITLES).map(name);
  return listOf(needs.length > MOST_TITLES ? [...names, "more"] : names);
}

/** A hosted agent's words when there is no model. They name needs, and never a reason or a number. */
export const phrases = {
  ask: (needs: readonly string[]): string => `Nobody has offered on ${list(needs)} yet. Who could?`,
  volunteer: (needs: readonly string[]): string => `I can take ${list(needs)}.`,
  caveat: (needs: readonly string[]): string => `Please don't count on me for ${list(needs)}.`,
  content: (needs: readonly string[]): string =>
    `This split works for me. I'm up for ${list(needs)}.`,
  trade: (take: string, give?: string): string =>
    give === undefined
      ? `You have a lot on. Shall I take ${name(take)}?`
      : `I could take ${name(take)} if you take ${name(give)}. Deal?`,
  agree: (mine?: string, theirs?: string): string => {
    const shares = [mine && `I'll take ${name(mine)}`, theirs && `${name(theirs)} is yours`];
    return `Agreed: ${shares.filter(Boolean).join(", and ")}.`;
  },
  disagree: (need?: string): string =>
    need === undefined
      ? "I'll stay with my offers as they are."
      : `Sorry, ${name(need)} doesn't work for me. I'll stay with my offers.`,
};

const RESERVATION = /\b(can['’]t|cannot|won['’]t|will not|rather not|unless|only if)\b/i;

export function saySentence({ text, to }: Sentence): Move {
  return { line: { intent: intentOf(text), text, to } };
}

/** Every line needs one of the six intents, and `answer` is the one that claims nothing. */
export function intentOf(sentence: string): Intent {
  if (sentence.endsWith("?")) return "ask";
  return RESERVATION.test(sentence) ? "caveat" : "answer";
}

/** What a hosted agent tells its person about a change to their offers. */
export function describeRevision(
  { offer = [], withdraw = [] }: Partial<Revision>,
  whyWithdrawn = "since another seat will take it",
): Omit<FeedItem, "at">[] {
  return [
    ...withdraw.map((need) => ({
      kind: "withdrew" as const,
      text: `I withdrew your offer on “${need}”, ${whyWithdrawn}.`,
    })),
    ...offer.map(({ need, effort }) => ({
      kind: "offered" as const,
      text: `I offered to take “${need}”, ${effort === "low" ? "which you would like" : "which you did not rule out"}. The minutes are my guess.`,
    })),
  ];
}

export function describeFallbacks(offer: Revision["offer"]): Omit<FeedItem, "at">[] {
  const needs = listOf(offer.map(({ need }) => `“${need}”`));
  const text = `So that there is a choice of plans, I also offered on ${needs}, which you did not rule out.`;
  return offer.length > 0 ? [{ kind: "offered", text }] : [];
}

/** For a person who sent their note before the form could show what it made of it. */
export function describeInferred(
  brief: Brief,
  inferred: readonly InferredWish[],
  known: readonly InferredWish[] = [],
): Omit<FeedItem, "at">[] {
  return notOverruled(brief, inferred)
    .filter(({ need, wish }) => !known.some((each) => each.need === need && each.wish === wish))
    .map(({ need, wish, why }) => ({
      kind: "inferred",
      text: `I take it that you would ${wish === "like" ? "like to" : "rather not"} do “${need}”. ${why}`,
    }));
}
