import { listOf } from "@/lib/text/list-of";
import { clip } from "@/lib/text/one-line";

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
