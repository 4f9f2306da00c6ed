import { LRUCache } from "lru-cache";
import MarkdownIt from "markdown-it";
import { giveWay } from "@/lib/platform/turns";
import { findConflicts, readAroundConflicts } from "./conflicts";
import { type Marks, readMarks, splitUid, titleOf } from "./task-line";

export type Box = "open" | "done" | "dropped";

export interface ChecklistItem extends Marks {
  /** Of the box, counted from 1. */
  readonly line: number;
  /** How many lines `text` was read from. */
  readonly textLines: number;
  /** How many of those the title takes. */
  readonly titleLines: number;
  /** The last line that is its own or a step's. */
  readonly lastLine: number;
  /** Where the box's `[` is in its line. */
  readonly column: number;
  readonly box: Box;
  readonly text: string;
  /** The part of `text` that is not also in the details: the title with its marks. */
  readonly ownText: string;
  readonly title: string;
  readonly details: string;
  /** The uid in its comment, which a copied line shares with the original. */
  readonly writtenUid?: string;
  readonly heading: string;
  /** The line of the task that it is a step of. */
  readonly parentLine?: number;
  /** It is between conflict markers, and may be the other side's task in other words. */
  readonly isInConflict?: boolean;
}

export interface Checklist {
  readonly items: readonly ChecklistItem[];
  /** Lines that look like tasks and are none. */
  readonly lookalikes: readonly number[];
}

/** Inline syntax cannot make or hide a task, so only blocks are parsed. */
export const blockParser = new MarkdownIt({ html: true }).disable(["inline", "text_join"]);

type Token = ReturnType<typeof blockParser.parse>[number];

/** GitHub's marks, GitLab's `~`, Obsidian's signs, and ticks. Other letters are tags, as in `[P]`. */
const BOX = /^\[\s{0,3}(?:([xX✓✔☑✅√]\uFE0F?)|([-~–—])|[/\\><!?*+=._])?\s{0,3}\](?=\s)/u;
const LOOKALIKE =
  /^[\s>]*(?:(?:[-*+•–—]|\d{1,9}[.)])\s*)?(?:[[［]\s{0,3}[^\s\dP\]]?\s{0,3}[\]］](?![(:[])|\( \)|[☐☑☒])\s*[^\s]/u;

/** A line this long that goes on in lower case was wrapped by an editor. */
const WRAPPED_LENGTH = 60;

/** One change reads a body several times: to edit it, to index it and to answer. */
const parsed = new LRUCache<string, Checklist>({
  max: 512,
  maxSize: 4_000_000,
  sizeCalculation: (_, body) => body.length + 1,
});

/** The checklist items of a markdown body with `\n` line ends, in order. */
export function findTasks(body: string): readonly ChecklistItem[] {
  return readChecklist(body).items;
}

export function readChecklist(body: string): Checklist {
  const key = cacheKey(body);
  const checklist = parsed.get(key) ?? readAroundConflicts(key, parseChecklist);
  parsed.set(key, checklist);
  return checklist;
}

/** The body with more at its end. Only its last task is parsed again. */
export function readExtended(body: string, extended: string): Checklist {
  const key = cacheKey(extended);
  if (findConflicts(key).length > 0) return readChecklist(extended);
  const checklist = parseOnward(readChecklist(body), key.split("\n"));
  parsed.set(key, checklist);
  return checklist;
}

const LINES_IN_A_TURN = 1000;

/** Reads a long body in parts, with other requests served between them, for `findTasks` to have. */
export async function readInTurns(body: string): Promise<void> {
  const key = cacheKey(body);
  if (parsed.has(key) || findConflicts(key).length > 0) return;
  const lines = key.split("\n");
  let checklist: Checklist = { items: [], lookalikes: [] };
  for (let end = 0; end < lines.length; await giveWay()) {
    // A stretch without a task is parsed again with the next part, so the parts grow with it.
    end += Math.max(LINES_IN_A_TURN, end - (checklist.items.at(-1)?.line ?? 0));
    checklist = parseOnward(checklist, lines.slice(0, end));
  }
  parsed.set(key, checklist);
}

/** `known` is what the start of `lines` holds. A task at the margin closes all that came before it. */
function parseOnward(known: Checklist, lines: readonly string[]): Checklist {
  const isAtMargin = ({ line }: ChecklistItem): boolean => /^[-*+] \[/.test(lines[line - 1] ?? "");
  // Not the last line that is known: the one after it may turn it into a heading or a table.
  const restart = known.items.slice(0, -1).findLast(isAtMargin);
  const skipped = (restart?.line ?? 1) - 1;
  const rest = parseChecklist(lines.slice(skipped).join("\n"), skipped, restart?.heading);
  return {
    items: [...known.items.filter(({ line }) => line <= skipped), ...rest.items],
    lookalikes: [...known.lookalikes.filter((line) => line <= skipped), ...rest.lookalikes],
  };
}

export const BOX_MARKS: Record<Box, string> = { open: " ", done: "x", dropped: "-" };

/** The body with one box set. Its other tasks are known, so a long plan is not parsed again. */
export function withBox(body: string, item: ChecklistItem, box: Box): string {
  const start = offsetOf(body, item) + 1;
  const old = body.slice(start, body.indexOf("]", start));
  const changed = body.slice(0, start) + BOX_MARKS[box] + body.slice(start + old.length);
  if (!old.includes("\n") && findConflicts(body).length === 0) {
    const { items, lookalikes } = readChecklist(body);
    const boxed = items.map((each) => (each.line === item.line ? { ...each, box } : each));
    parsed.set(cacheKey(changed), { items: boxed, lookalikes });
  }
  return changed;
}

/** Where the box's `[` is in the body. */
export function offsetOf(body: string, { line, column }: ChecklistItem): number {
  let start = 0;
  for (let at = 1; at < line; at++) start = body.indexOf("\n", start) + 1;
  return start + column;
}

function cacheKey(body: string): string {
  return body.endsWith("\n") ? body.slice(0, -1) : body;
}

/** Where an item is, in lines counted from 0, each end being the first line after. */
interface Span {
  readonly start: number;
  readonly paragraph: string;
  readonly end: number;
  readonly heading: string;
  readonly parent?: Span;
  readonly steps: Span[];
}

/** For a text that is read once, and should not push a plan out of the cache. */
export function parseChecklist(body: string, linesAbove = 0, headingAbove = ""): Checklist {
  const tokens = blockParser.parse(body, {});
  const lines = body.split("\n");
  const spans = findSpans(tokens, headingAbove);
  return {
    items: spans.map((span) => readItem(span, lines, linesAbove)),
    lookalikes: findLookalikes(tokens, lines, spans).map((line) => line + linesAbove),
  };
}

function findSpans(tokens: readonly Token[], headingAbove: string): Span[] {
  const spans: Span[] = [];
  let heading = headingAbove;
  for (const [index, { type, content, map }] of tokens.entries()) {
    if (type !== "inline" || !map) continue;
    const [block, container] = [tokens[index - 1], tokens[index - 2]];
    if (block?.type === "heading_open" && block.level === 0) heading = content;
    const opensItem = block?.type === "paragraph_open" && container?.type === "list_item_open";
    if (!opensItem || !BOX.test(content)) continue;

    let parent = spans.at(-1);
    while (parent && parent.end <= map[0]) parent = parent.parent;
    const end = container.map?.[1] ?? map[1];
    const span = { start: map[0], paragraph: content, end, heading, parent, steps: [] };
    parent?.steps.push(span);
    spans.push(span);
  }
  return spans;
}

function readItem(span: Span, lines: readonly string[], linesAbove: number): ChecklistItem {
  const [box = "", tick, dash] = BOX.exec(span.paragraph) ?? [];
  const paragraph = span.paragraph
    .slice(box.length)
    .split("\n")
    .map((line) => splitUid(line.trim()));
  // The uid's comment ends the text, so that details can follow it without an empty line.
  const commented = paragraph.findIndex(({ uid }) => uid !== undefined);
  const own = paragraph.slice(0, commented + 1 || undefined).map(({ text }) => text);
  const titleLines = countTitleLines(own);
  const ownText = own.slice(0, titleLines).join(" ").trim();
  const column = lines[span.start]?.indexOf("[") ?? 0;

  let lastLine = span.end;
  while (lastLine > span.start + 1 && /^[\s>]*$/.test(lines[lastLine - 1] ?? "")) lastLine--;

  const { label, priority, after, isMilestone, owners, mentioned, decision } = readMarks(own);
  return {
    line: linesAbove + span.start + 1,
    textLines: own.length,
    titleLines,
    lastLine: linesAbove + lastLine,
    column,
    box: tick ? "done" : dash ? "dropped" : "open",
    text: own.join(" ").trim(),
    ownText,
    title: titleOf(ownText),
    details: readDetails(span, span.start + titleLines, lines, column),
    writtenUid: paragraph[commented]?.uid,
    heading: span.heading,
    parentLine: span.parent && linesAbove + span.parent.start + 1,
    label,
    priority,
    after,
    isMilestone,
    owners,
    mentioned,
    decision,
  };
}

function countTitleLines(lines: readonly string[]): number {
  const goesOn = (line: string, next: string): boolean =>
    line === "" || (line.length >= WRAPPED_LENGTH && /^[\p{Ll}`(]/u.test(next));
  let count = 1;
  while (count < lines.length && goesOn(lines[count - 1] ?? "", lines[count] ?? "")) count++;
  return count;
}

function readDetails(span: Span, from: number, lines: readonly string[], column: number): string {
  if (from >= span.end) return "";
  const starts = [from, ...span.steps.map(({ end }) => end)];
  const indent = new RegExp(`^(?:[ >]{0,${column}}(?<=.{${column}})|[ >]*\\t| *)`);
  return starts
    .flatMap((start, index) => lines.slice(start, span.steps[index]?.start ?? span.end))
    .map((line) => splitUid(line.replace(indent, "")).text.trimEnd())
    .join("\n")
    .replace(/^\n+/, "")
    .trimEnd();
}

/** A fence or a comment hides its lines on purpose. */
function findLookalikes(
  tokens: readonly Token[],
  lines: readonly string[],
  spans: readonly Span[],
): number[] {
  const accounted = new Set(spans.map(({ start }) => start));
  for (const { type, content, map } of tokens) {
    const hides = type === "fence" || (type === "html_block" && /^\s*<(?:!--|pre)/.test(content));
    if (hides && map) for (let at = map[0]; at < map[1]; at++) accounted.add(at);
  }
  return lines.flatMap((line, at) =>
    !accounted.has(at) && LOOKALIKE.test(line.slice(0, 200)) ? at + 1 : [],
  );
}
