import type { Brief } from "../schemas/brief";
import { type Amount, readAmounts } from "./read-amounts";
import { findPhrase, hasPhrase, wordsOf } from "./words";

/** This many words in a row are a stretch of a note. Fewer are anyone's turn of phrase. */
const STRETCH = 5;

interface Exemptions {
  /** What the room can already read: titles, shared slots, offers, earlier lines. */
  readonly shown: readonly string[];
  /** What the person has asked their agent to say. */
  readonly asked: readonly string[];
}

type Words = readonly string[];

/** Which of the brief's answers a line would give away, named for its person. Not a paraphrase. */
export function findPrivateAnswer(
  text: string,
  brief: Brief,
  exemptions: Exemptions,
): string | undefined {
  const words = wordsOf(text);
  const shown = exemptions.shown.map(wordsOf);
  const asked = exemptions.asked.map(wordsOf);
  const quotes = (answers: readonly string[] | null | undefined): boolean =>
    (answers ?? []).some((answer) => quotesAnswer(words, wordsOf(answer), [...shown, ...asked]));

  const limit = brief.max_minutes;
  if (limit != null && namesLimit(words, limit, shown, asked)) return "the most time you can give";
  if (quotes(brief.note ? [brief.note] : [])) return "part of your note";
  if (quotes(brief.slots)) return "a time that you are free and not everyone is";
  if (quotes(brief.avoid)) return "something that you would rather avoid";
  if (quotes(brief.like)) return "something that you would like to do";
  return undefined;
}

function quotesAnswer(words: Words, answer: Words, open: readonly Words[]): boolean {
  const length = Math.min(STRETCH, answer.length);
  return answer
    .map((_, start) => answer.slice(start, start + length))
    .filter((stretch) => stretch.length === length && hasPhrase(words, stretch))
    .some((stretch) => !open.some((text) => hasPhrase(text, stretch)));
}

function namesLimit(
  words: Words,
  limit: number,
  shown: readonly Words[],
  asked: readonly Words[],
): boolean {
  const mentionsIn = (text: Words): Amount[] =>
    readAmounts(text).filter((amount) => isLimit(text, amount, limit));
  if (asked.some((text) => mentionsIn(text).length > 0)) return false;
  return mentionsIn(words).some((amount) => !shown.some((text) => isShown(words, amount, text)));
}

function isLimit(words: Words, { value, unit, start, end }: Amount, limit: number): boolean {
  if (unit !== undefined) return value * unit === limit;
  const isPronoun = end === start + 1 && words[start] === "one";
  return !isPronoun && (value === limit || value * 60 === limit);
}

/** With the word beside it, so that a need for "3 cakes" does not free "3 hours". */
function isShown(words: Words, { unit, start, end }: Amount, shown: Words): boolean {
  if (unit !== undefined) return hasPhrase(shown, words.slice(start, end));
  const own = words.slice(start, end);
  return findPhrase(shown, own).some((at) => {
    const isAlone = shown.length === own.length;
    const sharesBefore = start > 0 && shown[at - 1] === words[start - 1];
    const sharesAfter = end < words.length && shown[at + own.length] === words[end];
    return isAlone || sharesBefore || sharesAfter;
  });
}
