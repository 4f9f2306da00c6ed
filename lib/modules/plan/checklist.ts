import MarkdownIt from "markdown-it";
import type { NoteFile } from "@/lib/modules/memory";
import { encodeCharacter, findCharacter } from "@/lib/platform/text/encoding";

export interface ChecklistItem {
  /** Of the box, counted from 1. */
  readonly line: number;
  readonly text: string;
  readonly done: boolean;
  /** Where the box's `[` is in the body. */
  readonly offset: number;
}

/** Inline syntax cannot make or hide a task, so only blocks are parsed. */
const parser = new MarkdownIt({ html: true }).disable(["inline", "text_join"]);

/** What ends each kind of HTML block that a blank line does not. */
const HTML_CLOSERS = ["-->", "</pre>", "?>", "]]>"];

const BOX = /^\[[ \t\nxX]\](?=[ \t\n])/;

/** The GitHub-flavoured checklist items of a markdown body, in order. */
export function findTasks(body: string): ChecklistItem[] {
  const tokens = parser.parse(body, {});
  const lineStarts = [0, ...[...body.matchAll(/\r\n?|\n/g)].map((end) => end.index + 1)];

  return tokens.flatMap(({ type, content, map }, index) => {
    const opensItem =
      type === "inline" &&
      tokens[index - 1]?.type === "paragraph_open" &&
      tokens[index - 2]?.type === "list_item_open";
    if (!opensItem || !map || !BOX.test(content)) return [];
    return {
      line: map[0] + 1,
      text: joinLines(content.slice("[ ]".length)),
      done: /x/i.test(content.charAt(1)),
      offset: body.indexOf("[", lineStarts[map[0]]),
    };
  });
}

/** An open task that is one line and one task, whatever `text` holds. */
function formatTask(text: string): string {
  return `- [ ] ${toTaskText(text) || "(no text)"}`;
}

/** Text as `findTasks` will read it back from a task line. */
export function toTaskText(text: string): string {
  return text.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, " ").trim();
}

/** Adds an open task at the end, first closing any fence or comment that would swallow it. */
export function appendTask(body: string, text: string): { body: string; line: number } {
  const ended = body === "" || body.endsWith("\n") ? body : `${body}\n`;
  const lastLine = ended.split("\n").at(-2) ?? "";
  const needsNoGap = lastLine === "" || /^\s*[-*+] /.test(lastLine);
  const fence = parser.parse(ended, {}).at(-1)?.markup ?? "";
  const closers = [fence, ...HTML_CLOSERS].map((closer) => `${closer}\n\n`);

  for (const gap of [needsNoGap ? "" : "\n", "\n", ...closers]) {
    const appended = `${ended}${gap}${formatTask(text)}\n`;
    const task = findTasks(appended).at(-1);
    if (task && task.offset > ended.length) return { body: appended, line: task.line };
  }
  throw new Error("No markdown block should be able to stay open past every closer.");
}

function joinLines(text: string): string {
  return text
    .split("\n")
    .map((line) => line.trim())
    .join(" ")
    .trim();
}

/**
 * A file's bytes with one box set and every other byte as it was. Line ends and encodings move
 * offsets, but not how many brackets lie between a box and the end of the file.
 */
export function setBox(
  { bytes, format, note }: Pick<NoteFile, "bytes" | "format" | "note">,
  line: number,
  done: boolean,
): Buffer {
  const item = findTasks(note.body).find((candidate) => candidate.line === line);
  if (!item) return bytes;

  const rest = note.body.slice(item.offset);
  const locate = (bracket: string): number => {
    const count = rest.split(bracket).length - 1;
    return findCharacter(bytes, bracket, format).at(-count) ?? 0;
  };
  const mark = encodeCharacter(done ? "x" : " ", format);
  return Buffer.concat([
    bytes.subarray(0, locate("[") + mark.length),
    mark,
    bytes.subarray(locate("]")),
  ]);
}
