import { diffArrays } from "diff";

/** Lines that both sides changed, each in its own way. */
export interface Clash {
  readonly base: readonly string[];
  readonly first: readonly string[];
  readonly second: readonly string[];
}

/** Items `start` up to `end` of the base, replaced by `items`. */
interface Edit {
  readonly start: number;
  readonly end: number;
  readonly items: readonly string[];
  readonly side: number;
}

/** A diff that would take more steps than this treats the two texts as wholly different. */
const MAX_EDIT_LENGTH = 1500;
const WORD = /[\p{L}\p{M}\p{N}_]+|[^]/gu;
const UNSPACED_OR_WORD = new RegExp(
  String.raw`[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]|${WORD.source}`,
  "gu",
);

/**
 * Makes two sets of edits to the text that both started from. Edits to different words of a line are
 * both made. `settle` gives the lines that stand where both changed the same words.
 */
export function mergeEdits(
  base: string,
  first: string,
  second: string,
  settle: (clash: Clash) => readonly string[],
): string {
  const lines = merge(linesOf(base), linesOf(first), linesOf(second), (clash) => {
    return mergeWords(clash) ?? mergeLineByLine(clash, settle) ?? settle(clash);
  });
  return (lines ?? []).join("\n");
}

/** The lines that two texts share, as a base for those that have none. */
export function commonLines(first: string, second: string): string {
  const changes = diffArrays(linesOf(first), linesOf(second), { maxEditLength: MAX_EDIT_LENGTH });
  const kept = changes?.filter(({ added, removed }) => !added && !removed) ?? [];
  return kept.flatMap(({ value }) => value).join("\n");
}

function linesOf(text: string): string[] {
  return text === "" ? [] : text.split("\n");
}

function mergeWords({ base, first, second }: Clash): string[] | undefined {
  if ([base, first, second].some((lines) => lines.length === 0)) return undefined;

  const wordsOf = (lines: readonly string[]): string[] =>
    lines.join("\n").match(UNSPACED_OR_WORD) ?? [];
  // Edits that touch could run two words into one.
  const words = merge(wordsOf(base), wordsOf(first), wordsOf(second), () => undefined, 1);
  return words?.join("").split("\n");
}

/** Where neither side added or removed a line, one clash need not double its neighbours. */
function mergeLineByLine(
  { base, first, second }: Clash,
  settle: (clash: Clash) => readonly string[],
): string[] | undefined {
  if (base.length < 2 || first.length !== base.length || second.length !== base.length)
    return undefined;

  return base.flatMap((line, at) => {
    const [one = "", other = ""] = [first[at], second[at]];
    if (one === line || one === other) return other;
    const clash = { base: [line], first: [one], second: [other] };
    return other === line ? one : (mergeWords(clash) ?? settle(clash));
  });
}

/** Undefined as soon as `settle` is. Edits clash unless `margin` items stand between them. */
function merge(
  base: string[],
  first: string[],
  second: string[],
  settle: (clash: Clash) => readonly string[] | undefined,
  margin = 0,
): string[] | undefined {
  const edits = [first, second].flatMap((edited, side) => editsOf(base, edited, side));
  const merged: (readonly string[])[] = [];
  let position = 0;

  for (const group of groupOverlapping(edits, margin)) {
    const start = group[0]?.start ?? 0;
    const end = group.reduce((furthest, edit) => Math.max(furthest, edit.end), start);
    const [one, other] = [0, 1].map((side) => {
      const own = group.filter((edit) => edit.side === side);
      return own.length > 0 ? apply(base, own, start, end) : undefined;
    });

    const isClash = one && other && JSON.stringify(one) !== JSON.stringify(other);
    const items = isClash
      ? settle({ base: base.slice(start, end), first: one, second: other })
      : (one ?? other);
    if (!items) return undefined;
    merged.push(base.slice(position, start), items);
    position = end;
  }
  return [...merged, base.slice(position)].flat();
}

/** Two insertions at one place overlap too. */
function groupOverlapping(edits: Edit[], margin: number): Edit[][] {
  const groups: Edit[][] = [];
  let [start, end] = [-1, -1];
  for (const edit of edits.sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (edit.start < end + margin || (edit.end === start && start === end)) {
      groups.at(-1)?.push(edit);
    } else {
      groups.push([edit]);
      start = edit.start;
    }
    end = Math.max(end, edit.end);
  }
  return groups;
}

function apply(base: string[], edits: readonly Edit[], start: number, end: number): string[] {
  const pieces = edits.flatMap((edit, index) => [
    base.slice(edits[index - 1]?.end ?? start, edit.start),
    edit.items,
  ]);
  return [...pieces, base.slice(edits.at(-1)?.end ?? start, end)].flat();
}

function editsOf(base: string[], edited: string[], side: number): Edit[] {
  const changes = diffArrays(base, edited, { maxEditLength: MAX_EDIT_LENGTH });
  if (!changes) return [{ start: 0, end: base.length, items: edited, side }];

  const edits: Edit[] = [];
  let position = 0;
  for (const { added, removed, value } of changes) {
    const start = position;
    if (!added) position += value.length;
    if (!added && !removed) continue;

    const adjoining = edits.at(-1)?.end === start ? edits.pop() : undefined;
    const items = [...(adjoining?.items ?? []), ...(added ? value : [])];
    edits.push({ start: adjoining?.start ?? start, end: position, items, side });
  }
  return edits;
}

/** Two edits of a set, such as tags: what either added is in it, and what either removed is not. */
export function mergeSets(
  base: readonly string[],
  first: readonly string[],
  second: readonly string[],
): string[] {
  return [...new Set([...first, ...second])].filter(
    (item) => !base.includes(item) || (first.includes(item) && second.includes(item)),
  );
}
