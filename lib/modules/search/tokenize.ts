import { stemmer } from "stemmer";

export interface Token {
  readonly term: string;
  readonly start: number;
  readonly end: number;
  /** Two neighbours taken together, beside the token that each has alone. */
  readonly isPair: boolean;
}

interface Atom {
  readonly text: string;
  readonly start: number;
  readonly end: number;
  readonly kind: "character" | "word" | "emoji";
}

const MAX_ATOM_LENGTH = 64;

/** Scripts whose words have no spaces between them, or take particles without one. */
const UNSPACED = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar"]
  .map((script) => String.raw`\p{Script=${script}}`)
  .join("");

const ATOM = new RegExp(
  [
    String.raw`([${UNSPACED}ー]\p{M}*)`,
    String.raw`([a-zA-Z](?:\+\+|#)(?![\w+#])|(?:[a-zA-Z\d]|(?![${UNSPACED}])[\p{L}\p{N}]|(?<=[\p{L}\p{M}])\p{M})+)`,
    String.raw`\p{Extended_Pictographic}`,
  ].join("|"),
  "gu",
);

const JOINERS = new Set(["-", ".", "_", "/", ":"]);
const CAMEL_HUMP = /(?<=[a-z]{2})(?=[A-Z][a-z])/;
const MAX_STEMS = 50_000;
const stems = new Map<string, string>();

/**
 * Words become stems. What must be found literally also gives each two neighbours as a pair:
 * `1.0.21` gives `1.0` and `0.21`, and Chinese text gives every two characters.
 */
export function tokenize(text: string): Token[] {
  return [...tokensOf(text)];
}

export function* tokensOf(text: string): Generator<Token> {
  let previous: Atom | undefined;
  for (const match of text.matchAll(ATOM)) {
    const [raw, character, word] = match;
    const kind = character ? "character" : word ? "word" : "emoji";
    const atom: Atom = { text: fold(raw), start: match.index, end: match.index + raw.length, kind };

    const pair = previous && pairOf(text, previous, atom);
    if (pair) yield pair;
    for (const part of [atom.text, ...humpsOf(raw)]) {
      if (part === "" || STOP_WORDS.has(part)) continue;
      yield { term: stemOf(part), start: atom.start, end: atom.end, isPair: false };
    }
    previous = atom;
  }
}

function pairOf(text: string, first: Atom, second: Atom): Token | undefined {
  const gap = text.slice(first.end, second.start);
  const isJoined = first.kind === "word" ? JOINERS.has(gap) : gap === "";
  if (!isJoined || first.kind !== second.kind) return undefined;
  return {
    term: first.text + gap + second.text,
    start: first.start,
    end: second.end,
    isPair: true,
  };
}

/** Without case, accents, width, or the `v` of a version. */
function fold(raw: string): string {
  const plain = /^[\w+#]+$/.test(raw)
    ? raw
    : raw
        .normalize("NFKD")
        .replace(/[\u0300-\u036f]/g, "")
        .normalize("NFC");
  const lower = plain.toLowerCase().replace(/^v(?=\d+$)/, "");
  return lower.length > MAX_ATOM_LENGTH ? lower.slice(0, MAX_ATOM_LENGTH).toWellFormed() : lower;
}

function humpsOf(raw: string): string[] {
  const isCamelCase = raw.length <= MAX_ATOM_LENGTH && CAMEL_HUMP.test(raw);
  return isCamelCase ? raw.split(CAMEL_HUMP).map(fold) : [];
}

function stemOf(word: string): string {
  if (!/^[a-z]+$/.test(word)) return word;
  const known = stems.get(word);
  if (known !== undefined) return known;
  if (stems.size >= MAX_STEMS) stems.clear();
  // Porter's rules take the "s" off "status" and "alias", but leave it on their plurals.
  const stem = stemmer(word).replace(/(?<=..[au])s$/, "");
  // A copy, as a slice of a string keeps the whole of it in memory.
  stems.set(structuredClone(word), structuredClone(stem));
  return stem;
}

/** English words too common to tell notes apart, with what is left of contractions. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about after all also am an and any are as at be because been before being between both but by
  can could did do does doing during each for from had has have having he her here him his how i if
  in into is it its me my of on or our s she should so some such t than that the their them then
  there these they this those through to us was we were what when where which while who whom why
  will with would you your`.split(/\s+/),
);

/** The stems of a text's words, in order and without stop words, as search knows them. */
export function termsOf(text: string): string[] {
  const words = tokenize(text).filter(({ isPair }) => !isPair);
  // A name in camel case also gives its humps, which the same name in lower case would not.
  return words.filter((word, at) => word.start !== words[at - 1]?.start).map(({ term }) => term);
}

/** Whether `text` has every word of `name`, in any form and order. */
export function isNamedIn(name: string, text: string): boolean {
  const wanted = termsOf(name);
  const present = new Set(termsOf(text));
  return wanted.length > 0 && wanted.every((term) => present.has(term));
}
