import model from "wink-eng-lite-web-model";
import winkNLP from "wink-nlp";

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

export function tagWords(text: string): Word[] {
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
