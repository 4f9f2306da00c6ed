import { parse, postprocess, preprocess } from "micromark";
import { gfmTaskListItem } from "micromark-extension-gfm-task-list-item";

export interface ChecklistItem {
  /** Of the box, counted from 1. */
  readonly line: number;
  readonly text: string;
  readonly done: boolean;
  /** Where the box's `[` is in the body. */
  readonly offset: number;
}

/** Inline syntax cannot make or hide a task, and some of it takes quadratic time. */
const BLOCKS_ONLY = {
  disable: {
    null: [
      "attention",
      "autolink",
      "characterReference",
      "codeText",
      "htmlText",
      "labelEnd",
      "labelStartImage",
      "labelStartLink",
    ],
  },
};

/** The GitHub-flavoured checklist items of a markdown body, in order. */
export function findTasks(body: string): ChecklistItem[] {
  if (!/\[[\sxX]/.test(body)) return [];
  const chunks = preprocess()(body, undefined, true);
  const parser = parse({ extensions: [gfmTaskListItem(), BLOCKS_ONLY] });

  const tasks: ChecklistItem[] = [];
  let paragraph: { start: { offset: number }; end: { offset: number } } | undefined;
  for (const [phase, token] of postprocess(parser.document().write(chunks))) {
    if (token.type === "paragraph") paragraph = phase === "enter" ? token : undefined;
    if (token.type !== "taskListCheck" || phase !== "enter" || !paragraph) continue;

    const { line, offset } = token.start;
    tasks.push({
      line,
      text: joinLines(body.slice(token.end.offset, paragraph.end.offset)),
      done: /x/i.test(body.charAt(offset + 1)),
      offset,
    });
  }
  return tasks;
}

/** An open task that is one line and one task, whatever `text` holds. */
export function formatTask(text: string): string {
  return `- [ ] ${toTaskText(text) || "(no text)"}`;
}

/** Text as `findTasks` will read it back from a task line. */
export function toTaskText(text: string): string {
  return text.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, " ").trim();
}

/** Adds an open task at the end, or at the top where the end is inside an unclosed fence or comment. */
export function appendTask(body: string, text: string): { body: string; task: ChecklistItem } {
  const line = `${formatTask(text)}\n`;
  const ended = body === "" || body.endsWith("\n") ? body : `${body}\n`;
  const followsList = /(?:^|\n)(?:[ \t]*[-*+] [^\n]*)?\n$/.test(ended.slice(-4096));
  const openings = ended === "" || followsList ? [ended, `${ended}\n`] : [`${ended}\n`];

  for (const opening of openings) {
    const task = findTasks(opening + line).at(-1);
    if (task && task.offset > opening.length) return { body: opening + line, task };
  }
  const task = { line: 1, text: toTaskText(text), done: false, offset: line.indexOf("[") };
  return { body: `${line}\n${ended}`, task };
}

/** A paragraph's later lines start with its containers' indentation and quote marks. */
function joinLines(text: string): string {
  return text
    .split(/\r\n?|\n/)
    .map((line, index) => (index === 0 ? line : line.replace(/^[\s>]+/, "")).trim())
    .filter((line) => line !== "")
    .join(" ");
}
