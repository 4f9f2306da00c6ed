import model from "wink-eng-lite-web-model";
import winkNLP from "wink-nlp";
import { STOP_WORDS } from "@/lib/modules/search";
import type { Phrase } from "../facts";
import { isGeneric } from "../generic-words";
import { conceptId, isPartOf } from "../node-ids";
import { type Block, isHeading } from "./read-blocks";

const MAX_PROSE_LENGTH = 30_000;
const MAX_PHRASES = 80;
const MAX_WORDS = 3;
/** With more unknown words than this, the text is not English and its tags mean nothing. */
const FOREIGN_SHARE = 0.4;

/** Such as "Chosen option:" at the start of a line. Like a heading, it belongs to a template. */
const FIELD_NAME = /^[\p{L} ]{1,24}:(?=\s|$)/gmu;
const CODE = /`([^`]*)`/g;

interface Sighting {
  readonly words: readonly Word[];
  readonly isName: boolean;
}

/** A source's names and noun phrases, the most prominent first. */
export function readPhrases(title: string, blocks: readonly Block[]): Phrase[] {
  const join = (parts: string[]): string =>
    parts.join(" .\n").slice(0, MAX_PROSE_LENGTH).toWellFormed();
  const paragraphs = blocks.filter((block) => !isHeading(block)).map(({ text }) => text);
  const prose = join(paragraphs).replace(CODE, (_, code: string) =>
    /^[\w.-]+$/.test(code) ? code : ",",
  );
  const body = tagWords(prose.replace(FIELD_NAME, ""));
  const labels = [
    ...blocks.filter(isHeading).map(({ text }) => text),
    ...(prose.match(FIELD_NAME) ?? []),
  ];

  const isForeign = body.filter((word) => word.isUnknown).length > FOREIGN_SHARE * body.length + 3;
  const find = isForeign ? findMarkedNames : findPhrases;
  const sightings = [
    ...find(body),
    ...findMarkedNames(tagWords(join(labels))),
    ...find(tagWords(withoutTitleCase(title))),
  ];
  const prominence = (one: Phrase): number => one.count + one.asName + (one.isInTitle ? 100 : 0);
  return tally(sightings, conceptId(title))
    .sort((a, b) => prominence(b) - prominence(a))
    .slice(0, MAX_PHRASES);
}

function tally(sightings: readonly Sighting[], titleId: string): Phrase[] {
  const phrases = new Map<string, Phrase>();
  for (const { words, isName } of sightings) {
    const spelled = words.map((word) =>
      isName || isNameLike(word) ? word.text : word.text.toLowerCase(),
    );
    const id = conceptId(spelled.join(" "));
    const known = phrases.get(id);
    const isBetterSpelling = isName && !known?.asName;
    phrases.set(id, {
      id,
      label: known && !isBetterSpelling ? known.label : spelled.join(" "),
      count: (known?.count ?? 0) + 1,
      asName: (known?.asName ?? 0) + Number(isName),
      isInTitle: isPartOf(id, titleId),
    });
  }
  return [...phrases.values()];
}

function findMarkedNames(words: readonly Word[]): Sighting[] {
  return words
    .filter((word) => isMarked(word) && isContent(word))
    .map((word) => ({ words: [word], isName: true }));
}

/** Each stretch of nouns gives its names, and its phrases of up to three words. */
function findPhrases(words: readonly Word[]): Sighting[] {
  return words.flatMap((word, end): Sighting[] => {
    if (!isNoun(word) || !isContent(word)) return [];
    const neighbours = [words[end - 1], words[end + 1]];
    const isPartOfName = !isMarked(word) && neighbours.some((one) => one && isCapitalised(one));
    const found: Sighting[] = [{ words: [word], isName: isNameLike(word) && !isPartOfName }];
    for (let start = end - 1; start > end - MAX_WORDS; start--) {
      const first = words[start];
      if (!first || !(isNoun(first) || first.part === "ADJ") || !isContent(first)) break;
      found.push({ words: words.slice(start, end + 1), isName: false });
      if (!isNoun(first)) break;
    }
    return found;
  });
}

function isNoun(word: Word | undefined): boolean {
  if (!word || !/^\p{L}/u.test(word.text)) return false;
  return word.part === "NOUN" || word.part === "PROPN" || isMarked(word);
}

function isContent({ text }: Word): boolean {
  return !isGeneric(text) && !STOP_WORDS.has(text.toLowerCase());
}

function isNameLike(word: Word): boolean {
  const isCoined = word.isUnknown && /^[a-z]{3,}$/i.test(word.text);
  return isMarked(word) || isCoined || isCapitalised(word);
}

function isCapitalised({ text, opensSentence }: Word): boolean {
  return !opensSentence && /^\p{Lu}/u.test(text) && !isShouted(text);
}

/** Too long for an acronym, as `WARNING` is. */
function isShouted(text: string): boolean {
  return /^\p{Lu}{6,}$/u.test(text);
}

/** Spelled as no ordinary word is: `AWS`, `SQLite`, `S3`. */
function isMarked({ text, isUnknown }: Word): boolean {
  if (isShouted(text) && !isUnknown) return false;
  return /^\p{L}[\p{L}.]*[\p{Lu}\d][\p{L}\d.]*$/u.test(text);
}

/** In a title, a capital does not make a name, and it misleads the tagger. */
function withoutTitleCase(title: string): string {
  return title.replace(/(?<![\p{L}\d])\p{Lu}\p{Ll}+(?![\p{L}\d])/gu, (word) => word.toLowerCase());
}

export interface Word {
  readonly text: string;
  /** A universal part of speech, such as NOUN or ADJ. */
  readonly part: string;
  /** Not in the tagger's English vocabulary. */
  readonly isUnknown: boolean;
  readonly opensSentence: boolean;
}

const nlp = winkNLP(model, ["pos"]);
const { its } = nlp;

/** Addresses, handles and file names are not prose, and the tokenizer is slow on a very long word. */
const NOT_PROSE = /(?<!\S)(?:\S{41,}|\S*[/@_=\\]\S*)/g;
/** The tagger keeps a possessive whole once it has met it in a compound, so results would depend on order. */
const BEFORE_POSSESSIVE = /(?=['’]s\b)/g;

function tagWords(text: string): Word[] {
  const prose = text.replace(NOT_PROSE, ",").replace(BEFORE_POSSESSIVE, " ").replace(/\s+/g, " ");
  const doc = nlp.readDoc(prose);
  const tokens = doc.tokens();
  const [parts, spaces] = [tokens.out(its.pos), tokens.out(its.precedingSpaces)];
  const texts = tokens.out();
  const isWord = (at: number): boolean => /^[\p{L}\p{N}]/u.test(texts[at] ?? "");
  // The tokenizer splits `auto-scaling` in three, and `GOV.UK` in two.
  const continuesWord = (at: number): boolean => {
    if (spaces[at] !== "") return false;
    if (isWord(at)) return /[-.]$/.test(texts[at - 1] ?? "");
    return /^[-.]$/.test(texts[at] ?? "") && isWord(at + 1) && spaces[at + 1] === "";
  };

  const words: Word[] = [];
  for (let at = 0; at < texts.length; at++) {
    const start = at;
    while (isWord(start) && continuesWord(at + 1)) at++;
    words.push({
      text: texts.slice(start, at + 1).join(""),
      part: parts[at] ?? "X",
      isUnknown: start === at && doc.isOOV((texts[at] ?? "").toLowerCase()),
      opensSentence: !/^[\p{L}\p{N},]/u.test(texts[start - 1] ?? ""),
    });
  }
  return words;
}
