import { withoutMarks } from "@/lib/platform/text/one-line";
import type { SearchMode, SearchResult } from "./operations";
import {
  hashPassage,
  type Passable,
  type Passage,
  splitPassages,
  toCharacterStart,
} from "./passages";
import type { Query } from "./query";
import { blend } from "./fuse";
import { type Token, tokenize } from "./tokenize";

type Snippet = Pick<SearchResult, "snippet" | "highlights">;

const SNIPPET_LENGTH = 280;
const LEAD_IN = 60;
const SHORTLISTED = 12;
const ELLIPSIS = "…";

/** Chooses a passage as the search chose the note, then the part of it with most of the query's terms. */
export function makeSnippet(
  note: Passable,
  query: Query,
  mode: SearchMode,
  similarities: ReadonlyMap<string, number>,
): Snippet {
  const passages = splitPassages(note);
  const candidates = shortlist(passages, query, similarities).map((passage) => {
    const text = withoutMarks(note.body.slice(passage.start, passage.end)) || passage.text;
    const matches = tokenize(text).filter(({ term }) => query.terms.has(term));
    const coverage = countTerms(matches) / Math.max(1, query.terms.size);
    const similarity = passages.length > 1 ? similarities.get(hashPassage(passage)) : undefined;
    const isExact = query.isLiteral && mode !== "semantic" && coverage === 1;
    return { text, matches, score: Number(isExact) + blend(mode, coverage, similarity ?? 0) };
  });
  const { text, matches } = candidates.reduce((a, b) => (b.score > a.score ? b : a));
  return excerpt(text, matches);
}

/** Of a long note, the passages that are closest, and those that seem to hold most of the terms. */
function shortlist(
  passages: readonly Passage[],
  query: Query,
  similarities: ReadonlyMap<string, number>,
): readonly Passage[] {
  if (passages.length <= 2 * SHORTLISTED) return passages;

  // A stem may end in a letter that its word lacks, as "retri" does.
  const starts = [...query.terms.keys()].map((term) => term.replace(/(?<=[a-z]{3})[a-z]$/, ""));
  const countStarts = ({ text }: Passage): number => {
    const folded = text
      .normalize("NFKD")
      .replace(/[\u0300-\u036f]/g, "")
      .normalize()
      .toLowerCase();
    return starts.filter((start) => folded.includes(start)).length;
  };
  const bestBy = (scoreOf: (passage: Passage) => number): Passage[] =>
    passages
      .map((passage) => ({ passage, score: scoreOf(passage) }))
      .sort((a, b) => b.score - a.score)
      .slice(0, SHORTLISTED)
      .map(({ passage }) => passage);

  const closest = bestBy((passage) => similarities.get(hashPassage(passage)) ?? -1);
  return [...new Set([...bestBy(countStarts), ...closest])];
}

function excerpt(text: string, matches: readonly Token[]): Snippet {
  const latestStart = Math.max(0, text.length - SNIPPET_LENGTH);
  const wanted = Math.min(latestStart, Math.max(0, densestStart(matches) - LEAD_IN));
  const start = wanted === 0 ? 0 : toWordEdge(text, wanted, 1);
  const end = wanted === latestStart ? text.length : toWordEdge(text, wanted + SNIPPET_LENGTH, -1);

  const opening = start > 0 ? ELLIPSIS : "";
  const shown = matches.filter((match) => match.start >= start && match.end <= end);
  return {
    snippet: opening + text.slice(start, end) + (end < text.length ? ELLIPSIS : ""),
    highlights: mergeRanges(shown, opening.length - start),
  };
}

function densestStart(matches: readonly Token[]): number {
  let best = { start: 0, count: 0 };
  for (const { start } of matches) {
    const reach = start + SNIPPET_LENGTH - LEAD_IN;
    const count = countTerms(matches.filter((match) => match.start >= start && match.end <= reach));
    if (count > best.count) best = { start, count };
  }
  return best.start;
}

function countTerms(matches: readonly Token[]): number {
  return new Set(matches.map(({ term }) => term)).size;
}

/** Moves inwards to a space, if there is one near. */
function toWordEdge(text: string, index: number, direction: 1 | -1): number {
  const space = direction === 1 ? text.indexOf(" ", index - 1) + 1 : text.lastIndexOf(" ", index);
  const isNear = space > 0 && Math.abs(space - index) < LEAD_IN / 2;
  return isNear ? space : toCharacterStart(text, index);
}

function mergeRanges(matches: readonly Token[], shift: number): Snippet["highlights"] {
  const ranges: Snippet["highlights"] = [];
  for (const match of matches.toSorted((a, b) => a.start - b.start)) {
    const [start, end] = [match.start + shift, match.end + shift];
    const last = ranges.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else ranges.push({ start, end });
  }
  return ranges;
}
