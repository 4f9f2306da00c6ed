import type { NoteFile } from "@/lib/modules/memory";
import { encodeCharacter, findCharacter } from "@/lib/platform/text/encoding";
import { newUid } from "../identity/uid";
import {
  blockParser,
  type Box,
  BOX_MARKS,
  type ChecklistItem,
  findTasks,
  offsetOf,
  parseChecklist,
  readExtended,
} from "./checklist";
import { type MarkChanges, splitUid, withMarks, withUid } from "./task-line";

export interface NewTask extends MarkChanges {
  readonly text: string;
  /** Give one, from `newUid`, where another task is to come after it. */
  readonly uid?: string;
  readonly box?: Box;
  /** Written above it, unless the task before it has the same. */
  readonly heading?: string;
  readonly details?: string | null;
  readonly steps?: readonly NewTask[];
}

/** What ends each kind of HTML block that a blank line does not. */
const HTML_CLOSERS = ["-->", "</pre>", "?>", "]]>"];

/** Text as `findTasks` will read it back from a task's line. */
export function toTaskText(text: string): string {
  let rest = text.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, " ").trim();
  while (splitUid(rest).uid) rest = splitUid(rest).text;
  return rest;
}

/** Adds tasks at the end, first closing any fence or comment that would swallow them. */
export function appendTasks(body: string, tasks: readonly NewTask[]): string {
  if (tasks.length === 0) return body;
  let section = tasks[0]?.heading && findTasks(body).at(-1)?.heading;
  const written = tasks.flatMap((task, index) => {
    const isNewSection = task.heading && task.heading !== section;
    section = task.heading;
    const above = isNewSection ? ["", `## ${toTaskText(task.heading)}`, ""] : [];
    return [...above.slice(index === 0 && body === "" ? 1 : 0), ...formatTask(task, body)];
  });
  const block = written.join("\n");
  const lead = written.findIndex((line) => line.startsWith("- ["));
  const ended = body === "" || body.endsWith("\n") ? body : `${body}\n`;
  const lines = ended.split("\n");
  const needsNoGap = /^$|^\s*[-*+] |^ {2}/.test(lines.at(-2) ?? "");

  function* gaps(): Generator<string> {
    yield* [needsNoGap ? "" : "\n", "\n"];
    const fence = blockParser.parse(ended, {}).at(-1)?.markup ?? "";
    yield* [fence, ...HTML_CLOSERS].map((closer) => `${closer}\n\n`);
  }
  for (const gap of gaps()) {
    const appended = `${ended}${gap}${block}\n`;
    const first = lines.length + gap.split("\n").length - 1 + lead;
    if (readExtended(body, appended).items.some(({ line }) => line === first)) return appended;
  }
  throw new Error("No markdown block should be able to stay open past every closer.");
}

/** Adds tasks below an item and its steps, at its own depth. */
export function insertTasks(body: string, below: ChecklistItem, tasks: readonly NewTask[]): string {
  const lines = body.split("\n");
  const margin = marginOf(lines, below).replace(/(?:[-*+]|\d+[.)])\s+$/, "");
  const added = tasks.flatMap((task) => formatTask(task, body)).map(indentBy(blankOut(margin)));
  return lines.toSpliced(below.lastLine, 0, ...added).join("\n");
}

/** Removes an item with its details and steps. */
export function removeTask(body: string, { line, lastLine }: ChecklistItem): string {
  return body
    .split("\n")
    .toSpliced(line - 1, lastLine - line + 1)
    .join("\n");
}

export interface TaskEdit extends MarkChanges {
  readonly uid: string;
  /** Takes the place of the whole text, marks and all. */
  readonly text?: string | null;
  readonly details?: string | null;
  /** Added after those that it has. */
  readonly steps?: readonly NewTask[];
}

/** Changes what is given and writes the uid. The box, the steps and every other line stay. */
export function rewriteTask(body: string, item: ChecklistItem, edit: TaskEdit): string {
  const lines = body.split("\n");
  const margin = marginOf(lines, item);
  const indent = indentBy(blankOut(margin));
  const box = /^\[[^\]]*\]/.exec(lines[item.line - 1]?.slice(item.column) ?? "")?.[0] ?? "[ ]";
  const text = withMarks(toTaskText(edit.text ?? item.ownText), edit) || "(no text)";

  const rest = lines
    .slice(item.line - 1 + item.titleLines, item.lastLine)
    .map((line, at) => (at < item.textLines - item.titleLines ? withoutComment(line) : line));
  const kept =
    typeof edit.details === "string"
      ? [
          ...formatDetails(edit.details).map(indent),
          ...findTasks(body)
            .filter(({ parentLine }) => parentLine === item.line)
            .flatMap((step) => lines.slice(step.line - 1, step.lastLine)),
        ]
      : rest;
  const steps = (edit.steps ?? []).flatMap((step) => formatTask(step, body)).map(indent);

  return [
    ...lines.slice(0, item.line - 1),
    `${margin}${box} ${withUid(text, edit.uid)}`,
    ...kept,
    ...steps,
    ...lines.slice(item.lastLine),
  ].join("\n");
}

/** Writes uids at the end of their tasks' texts. No line moves, and every text reads as before. */
export function writeUids(
  body: string,
  tasks: readonly { item: ChecklistItem; uid: string }[],
): string {
  const lines = body.split("\n");
  for (const { item, uid } of tasks.filter(({ item, uid }) => item.writtenUid !== uid)) {
    const at = item.line + item.textLines - 2;
    lines[at] = `${withoutComment(lines[at] ?? "").trimEnd()} <!-- ${uid} -->`;
  }
  return lines.join("\n");
}

/**
 * A file's bytes with one box set and every other byte as it was. Line ends and encodings move
 * offsets, but not how many brackets lie between a box and the end of the file.
 */
export function setBox(
  { bytes, format, note }: Pick<NoteFile, "bytes" | "format" | "note">,
  item: ChecklistItem,
  box: Box,
): Buffer {
  const rest = note.body.slice(offsetOf(note.body, item));
  const locate = (bracket: string): number => {
    const count = rest.split(bracket).length - 1;
    return findCharacter(bytes, bracket, format).at(-count) ?? 0;
  };
  const mark = encodeCharacter(BOX_MARKS[box], format);
  return Buffer.concat([
    bytes.subarray(0, locate("[") + mark.length),
    mark,
    bytes.subarray(locate("]")),
  ]);
}

/** One task and its steps, whatever their texts hold. `body` has the uids that are taken. */
function formatTask(task: NewTask, body: string): string[] {
  const { uid = newUid((candidate) => body.includes(candidate)), box = "open", steps = [] } = task;
  const text = withMarks(toTaskText(task.text) || "(no text)", task);
  const below = [
    ...formatDetails(task.details ?? ""),
    ...steps.flatMap((step) => formatTask(step, body)),
  ];
  return [`- [${BOX_MARKS[box]}] ${withUid(text, uid)}`, ...below.map(indentBy("  "))];
}

/** Details that would undo their task or swallow its steps are set apart, or else fenced. */
function formatDetails(details: string): string[] {
  const text = details
    .replace(/\r\n?/g, "\n")
    .replace(/[^\P{Cc}\t\n]/gu, " ")
    .trim();
  if (text === "") return [];
  const lines = text.split("\n");

  const isHarmless = (candidate: readonly string[]): boolean => {
    const below = [...candidate, "- [ ] step"].map(indentBy("  "));
    const tasks = parseChecklist(["- [ ] task <!-- t-00000 -->", ...below].join("\n")).items;
    return tasks[0]?.line === 1 && tasks.at(-1)?.line === below.length + 1;
  };
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return [lines, ["", ...lines, ""]].find(isHarmless) ?? [fence, ...lines, fence];
}

function withoutComment(line: string): string {
  const { text, uid } = splitUid(line);
  return uid ? line.slice(0, line.length - line.trimStart().length) + text : line;
}

/** All that stands before the box: quote marks, indentation and the bullet. */
function marginOf(lines: readonly string[], { line, column }: ChecklistItem): string {
  return lines[line - 1]?.slice(0, column) ?? "";
}

function blankOut(margin: string): string {
  return margin.replace(/[^>\t]/g, " ");
}

function indentBy(margin: string): (line: string) => string {
  return (line) => (margin + line).trimEnd();
}
