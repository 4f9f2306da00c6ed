import { digest } from "../../state/state-file";
import { EARLIER_LINES } from "../earlier-lines";
import { appendLines, cutLines } from "../formats/lines";
import { ALIAS_OPENING, CLOSING_LINE, HEADING, instructions } from "../instructions";

const START = "<!-- mycelium:start -->";
const END = "<!-- mycelium:end -->";

/**
 * The instructions run from their heading to their closing line, which no release changes. So
 * they are found without their marks. Any line there that no release wrote is the user's.
 */
interface Block {
  readonly from: number;
  readonly to: number;
  readonly marks: readonly number[];
}

export function readBlock(text: string): string | undefined {
  const lines = toLines(text);
  const block = findBlock(lines);
  return block && lines.slice(block.from, block.to + 1).join("");
}

export function withBlock(text: string, body: string): string {
  const lines = toLines(text);
  const block = findBlock(lines);
  if (!block) return appendLines(text, [START, body, END].join("\n"));
  const present = lines.slice(block.from, block.to + 1);
  const added = present.filter(isUsersLine);
  // A formatter may have spaced the lines, and would do so again.
  if (wording(present.filter((line) => !added.includes(line)).join("")) === wording(body))
    return text;
  return lines.toSpliced(block.from, present.length, `${body}\n`, ...added).join("");
}

export function withoutBlock(text: string): string {
  const lines = toLines(text);
  const block = findBlock(lines);
  if (!block) return text;
  const { from, to, marks } = block;
  const isWritten = (index: number): boolean =>
    marks.includes(index) || (index >= from && index <= to && !isUsersLine(lines[index] ?? ""));
  const isPadding = (index: number): boolean =>
    !lines[index]?.trim() && isWritten(index - 1) && isWritten(index + 1);
  return cutLines(lines, (index) => isWritten(index) || isPadding(index));
}

function markOf(line: string): string {
  return digest([wording(line)]).slice(-6);
}

const OUR_LINES = new Set([
  ...toLines(instructions("mycelium", { isShellOnly: true })).map(markOf),
  ...EARLIER_LINES,
]);

function isUsersLine(line: string): boolean {
  return !OUR_LINES.has(markOf(line)) && !line.startsWith(ALIAS_OPENING);
}

function findBlock(lines: readonly string[]): Block | undefined {
  const prose = withoutFences(lines).map((line) => line.trimEnd());
  const to = prose.findIndex(
    (line, at) => line === CLOSING_LINE && prose.lastIndexOf(HEADING, at) >= 0,
  );
  if (to === -1) return undefined;

  const from = prose.lastIndexOf(HEADING, to);
  const marks = [prose.lastIndexOf(START, from), prose.indexOf(END, to)];
  return { from, to, marks: marks.filter((index) => index !== -1) };
}

/** Blanks the lines of code blocks, where the user may quote us. One that never closes is none. */
function withoutFences(lines: readonly string[]): string[] {
  const prose = [...lines];
  let open: { at: number; fence: string } | undefined;
  lines.forEach((line, at) => {
    const [, fence, rest = ""] = /^ {0,3}(`{3,}|~{3,})(.*)/.exec(line) ?? [];
    if (!fence) return;
    if (!open) open = { at, fence };
    else if (fence.startsWith(open.fence) && !rest.trim()) {
      prose.fill("", open.at, at + 1);
      open = undefined;
    }
  });
  return prose;
}

function wording(text: string): string {
  return text.replace(/\s+|-{3,}/g, "");
}

function toLines(text: string): string[] {
  return text.split(/(?<=\n)/);
}
