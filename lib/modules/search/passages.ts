import { createHash } from "node:crypto";

export interface Passage {
  /** Its place in the body. */
  readonly start: number;
  readonly end: number;
  /** What is embedded: that part of the body, under the note's title. */
  readonly text: string;
}

export interface Passable {
  readonly key: string;
  readonly title: string | null;
  readonly body: string;
}

/** About as much English as the model was trained to read at once. */
export const MAX_PASSAGE_LENGTH = 900;

/** Best first. Each is searched for in the second half of a full passage. */
const BREAKS = [/\n\s*\n|[.!?]["')\]]*\s|[。！？]/g, /\n/g, /\s/g];

/** At least one passage, so that a note without a body can be found by its name. */
export function splitPassages(note: Passable): Passage[] {
  const { key, title } = note;
  const body = searchedBody(key, note.body);
  const passages: Passage[] = [];
  for (let start = skipSpace(body, 0); start < body.length;) {
    const end = findEnd(body, start);
    const part = body.slice(start, end).trimEnd();
    const needsTitle = title !== null && !part.includes(title);
    passages.push({
      start,
      end: start + part.length,
      text: needsTitle ? `${title}\n${part}` : part,
    });
    start = skipSpace(body, end);
  }
  return passages.length > 0 ? passages : [{ start: 0, end: 0, text: title ?? key }];
}

const ALWAYS_EMBEDDED = 16;
const WORD = /(?<![\p{L}\p{N}])\p{L}+(?![\p{L}\p{N}])/gu;
const LEAST_SHARE_OF_WORDS = 1 / 3;

/**
 * Leaves out the later passages that are mostly ids, numbers or encoded bytes. They are found by
 * keyword, mean nothing to the model, and would keep it busy for minutes.
 */
export function withMeaning(passages: readonly Passage[]): Passage[] {
  return passages.filter(({ text }, at) => {
    if (at < ALWAYS_EMBEDDED) return true;
    const inWords = text.length - text.replace(WORD, "").length;
    return inWords >= LEAST_SHARE_OF_WORDS * text.replace(/\s+/g, " ").length;
  });
}

export function hashPassage({ text }: Passage): string {
  return createHash("sha256").update(text).digest("base64url").slice(0, 22);
}

function findEnd(body: string, start: number): number {
  const limit = start + MAX_PASSAGE_LENGTH;
  if (limit >= body.length) return body.length;

  const from = start + MAX_PASSAGE_LENGTH / 2;
  const window = body.slice(from, limit);
  for (const pattern of BREAKS) {
    const last = [...window.matchAll(pattern)].at(-1);
    if (last) return from + last.index + last[0].length;
  }
  return toCharacterStart(body, limit);
}

/** Moves an index that falls inside a surrogate pair back to the pair's start. */
export function toCharacterStart(text: string, index: number): number {
  return /[\udc00-\udfff]/.test(text.charAt(index)) ? index - 1 : index;
}

function skipSpace(body: string, from: number): number {
  let index = from;
  while (/\s/.test(body.charAt(index))) index++;
  return index;
}

const EPISODES = "log/episodes/";
const FIRST_JSON_SECTION = /^## .*\n\n```(?:ndjson|jsonl)$/m;

/**
 * The part of a body that search reads, which starts where the body does. An episode ends in
 * signed lines and envelopes, whose JSON repeats its account and would match a word such as "status".
 */
export function searchedBody(key: string, body: string): string {
  if (!key.startsWith(EPISODES)) return body;
  return body.slice(0, FIRST_JSON_SECTION.exec(body)?.index);
}
