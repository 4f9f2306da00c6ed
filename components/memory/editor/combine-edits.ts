import { diffArrays } from "diff";

/** Lines `start` up to `end` of the base, replaced by `lines`. */
interface Edit {
  readonly start: number;
  readonly end: number;
  readonly lines: string[];
}

const GIVE_UP_MS = 500;

/**
 * Applies two sets of edits to the text that both started from. Where both changed the same lines,
 * theirs is followed by mine, so that no line that either wrote is lost.
 */
export function combineEdits(base: string, theirs: string, mine: string): string {
  const lines = linesOf(base);
  const edits = [...editsOf(lines, linesOf(theirs)), ...editsOf(lines, linesOf(mine))];

  const combined: string[][] = [];
  let position = 0;
  let previous: Edit | undefined;
  for (const edit of edits.sort((a, b) => a.start - b.start)) {
    if (JSON.stringify(edit) === JSON.stringify(previous)) continue;
    combined.push(lines.slice(position, edit.start), edit.lines);
    position = Math.max(position, edit.end);
    previous = edit;
  }
  return [...combined, lines.slice(position)].flat().join("\n");
}

function linesOf(text: string): string[] {
  return text === "" ? [] : text.split("\n");
}

function editsOf(base: string[], edited: string[]): Edit[] {
  const changes = diffArrays(base, edited, { timeout: GIVE_UP_MS });
  if (!changes) return [{ start: 0, end: base.length, lines: edited }];

  const edits: Edit[] = [];
  let position = 0;
  for (const { added, removed, value } of changes) {
    const start = position;
    if (!added) position += value.length;
    if (!added && !removed) continue;

    const adjoining = edits.at(-1)?.end === start ? edits.pop() : undefined;
    const lines = [...(adjoining?.lines ?? []), ...(added ? value : [])];
    edits.push({ start: adjoining?.start ?? start, end: position, lines });
  }
  return edits;
}
