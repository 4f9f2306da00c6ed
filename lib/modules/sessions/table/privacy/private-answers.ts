import type { Brief } from "../schemas/brief";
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

/** A number in a text, by the positions of its first word and of the one after its last. */
export interface Amount {
  readonly value: number;
  /** The minutes in its unit, if it is followed by one. */
  readonly unit?: number;
  readonly start: number;
  readonly end: number;
}

const UNITS = new Map([
  ...["m", "min", "mins", "minute", "minutes"].map((word) => [word, 1] as const),
  ...["h", "hr", "hrs", "hour", "hours"].map((word) => [word, 60] as const),
]);

const SMALL =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety";

const NUMBER_WORDS = new Map([
  ...SMALL.split(" ").map((word, index) => [word, index] as const),
  ...TENS.split(" ").map((word, index) => [word, 20 + 10 * index] as const),
]);

/** Idioms for a length of time, longest first, in minutes. */
const IDIOMS: readonly (readonly [words: string, minutes: number])[] = [
  ["three quarters of an hour", 45],
  ["an hour and a half", 90],
  ["quarter of an hour", 15],
  ["couple of hours", 120],
  ["half an hour", 30],
  ["half hour", 30],
  ["an hour", 60],
];

/** Every number among `words`, in digits or in English. */
function readAmounts(words: readonly string[]): Amount[] {
  const amounts: Amount[] = [];
  for (let start = 0; start < words.length;) {
    const amount = readIdiom(words, start) ?? readMeasure(words, start);
    if (amount) amounts.push(amount);
    start = amount?.end ?? start + 1;
  }
  return amounts;
}

function readIdiom(words: readonly string[], start: number): Amount | undefined {
  const rest = `${words.slice(start, start + 5).join(" ")} `;
  const [idiom, minutes] = IDIOMS.find(([phrase]) => rest.startsWith(`${phrase} `)) ?? [];
  if (!idiom || !minutes) return undefined;
  return { value: minutes, unit: 1, start, end: start + idiom.split(" ").length };
}

function readMeasure(words: readonly string[], start: number): Amount | undefined {
  const number = readNumber(words, start);
  if (!number) return undefined;
  const hasHalf = words.slice(number.end, number.end + 3).join(" ") === "and a half";
  const value = number.value + (hasHalf ? 0.5 : 0);
  const end = number.end + (hasHalf ? 3 : 0);
  const unit = UNITS.get(words[end] ?? "");
  if (!unit) return { value, start, end };

  const rest =
    unit === 60 ? readMeasure(words, end + (words[end + 1] === "and" ? 2 : 1)) : undefined;
  if (!rest || rest.unit === 60 || rest.value >= 60) return { value, unit, start, end: end + 1 };
  return { value: value * 60 + rest.value, unit: 1, start, end: rest.end };
}

function readNumber(words: readonly string[], start: number): Amount | undefined {
  const first = words[start] ?? "";
  if (/^\d+([.,]\d{1,2})?$/.test(first)) {
    return { value: Number(first.replace(",", ".")), start, end: start + 1 };
  }
  if (words[start + 1] !== "hundred") return readBelowHundred(words, start);

  const hundreds = first === "a" ? 1 : NUMBER_WORDS.get(first);
  if (hundreds === undefined) return undefined;
  const rest = readBelowHundred(words, start + (words[start + 2] === "and" ? 3 : 2));
  return { value: hundreds * 100 + (rest?.value ?? 0), start, end: rest?.end ?? start + 2 };
}

function readBelowHundred(words: readonly string[], start: number): Amount | undefined {
  const value = NUMBER_WORDS.get(words[start] ?? "");
  if (value === undefined) return undefined;
  const ones = NUMBER_WORDS.get(words[start + 1] ?? "") ?? 0;
  const isCompound = value >= 20 && ones > 0 && ones < 10;
  return isCompound
    ? { value: value + ones, start, end: start + 2 }
    : { value, start, end: start + 1 };
}
