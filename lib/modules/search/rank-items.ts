import type { Room } from "@/lib/modules/rooms";
import { fuse } from "./fuse";
import type { Found, SearchMode } from "./operations";
import { MAX_PASSAGE_LENGTH } from "./passages";
import type { Query } from "./query";
import { type KeywordHit, type PostingList, scoreBm25 } from "./rank";
import type { SearchContext } from "./service";
import { makeSnippet } from "./snippet";
import { tokenize } from "./tokenize";

/** A message or a task. These are short and many, so they are ranked when asked for, without an index. */
export interface Findable extends Pick<Found, "kind" | "room_name" | "id" | "by" | "at" | "state"> {
  readonly text: string;
}

/** A room's items, the most current first: `latest` whatever they say, and `most` with any of `words`. */
export type SearchSource = (room: Room, wanted: Wanted) => Promise<Findable[]>;

export interface Wanted {
  /** In lower case, to be found anywhere in a text. */
  readonly words: readonly string[];
  readonly most: number;
  readonly latest: number;
}

const MAX_WORDS = 12;

/** Each costs the model a few milliseconds, the first time. */
export const COMPARED_BY_MEANING = { best: 40, latest: 120 };

/** A stem such as `deploi` is in no text, so each word is cut to the part that it shares with its stem. */
export function wordsOf({ text }: Query): string[] {
  const words = tokenize(text).flatMap(({ term, start, end }) => {
    const typed = text.slice(start, end).toLowerCase();
    let shared = 0;
    while (shared < term.length && term[shared] === typed[shared]) shared++;
    return shared >= 3 && shared >= term.length - 1 ? typed.slice(0, shared) : [typed, term];
  });
  const distinct = [...new Set(words.length > 0 ? words : [text.toLowerCase()])];
  return distinct.sort((a, b) => b.length - a.length).slice(0, MAX_WORDS);
}

/** `latest` are compared by meaning even if they have none of the query's words. */
export async function rankItems(
  { embeddings }: SearchContext,
  items: readonly Findable[],
  latest: ReadonlySet<Findable>,
  query: Query,
  { mode, limit }: { mode: SearchMode; limit: number },
): Promise<Found[]> {
  const hits = scoreWords(items, query).sort((a, b) => b.score - a.score || a.serial - b.serial);
  const best = new Set(hits.slice(0, COMPARED_BY_MEANING.best).map(({ serial }) => serial));

  const similarities = new Map<number, number>();
  for (const [serial, item] of mode === "keyword" ? [] : items.entries()) {
    if (!best.has(serial) && !latest.has(item)) continue;
    const opening = item.text.slice(0, MAX_PASSAGE_LENGTH).toWellFormed();
    const similarity = await embeddings.similarity(query.text, opening);
    if (similarity !== undefined) similarities.set(serial, similarity);
  }

  const fusion = { mode, isLiteral: query.isLiteral, isCompared: true };
  const ranked = fuse(fusion, mode === "semantic" ? [] : hits, similarities);
  return ranked.slice(0, limit).flatMap(({ serial, score, similarity, isWeak }) => {
    const found = items[serial];
    if (!found) return [];

    const { text: body, ...item } = found;
    const snippet = makeSnippet({ key: "", title: null, body }, query, mode, new Map());
    return { ...item, score, similarity, ...snippet, ...(isWeak ? { weak: true as const } : {}) };
  });
}

/** Of a long text, the part where the query's longest word first is. */
function around(words: readonly string[], text: string): string {
  if (text.length <= MAX_PASSAGE_LENGTH) return text;

  const lower = text.toLowerCase();
  const at = words.map((word) => lower.indexOf(word)).find((index) => index >= 0) ?? 0;
  const start = Math.max(0, at - MAX_PASSAGE_LENGTH / 2);
  return text.slice(start, start + MAX_PASSAGE_LENGTH);
}

function scoreWords(items: readonly Findable[], query: Query): KeywordHit[] {
  if (query.terms.size === 0) {
    const phrase = query.text.toLowerCase();
    return items.flatMap(({ text }, serial) =>
      text.toLowerCase().includes(phrase)
        ? { serial, score: 1, hasEveryTerm: true, coverage: 1 }
        : [],
    );
  }

  const words = wordsOf(query);
  const texts = items.map(({ text }) => tokenize(around(words, text)).map(({ term }) => term));
  const lists = [...query.terms.keys()].map((term): PostingList => {
    const postings = texts.flatMap((terms, serial): NonNullable<PostingList["postings"]> => {
      const frequency = terms.filter((one) => one === term).length;
      return frequency > 0 ? [[serial, frequency, terms.length]] : [];
    });
    return { term, notes: postings.length, postings };
  });
  const averageLength = Math.max(1, texts.flat().length / Math.max(1, texts.length));
  return scoreBm25(lists, query, { size: texts.length, averageLength });
}
