import { appendTask, findTasks, toTaskText } from "@/lib/plan/checklist";
import { planKey } from "@/lib/plan/plan";
import type { Pair } from "../agenda/agenda";
import { findName, foldName } from "../agenda/names";
import { plain } from "./markdown";

export const TASKS_KEY = planKey("tasks");

/** How a task shows where it came from, so that the file alone tells it from a hand-written one. */
const COMPILED = /^(.+?): (.+) \(decision ([0-9a-f]{8})\)/;

export interface Agreement {
  readonly topic: string;
  readonly shortId: string;
  readonly choices: readonly Pair[];
  readonly seats: readonly string[];
  /** The short ids of earlier agreements on the same topic. */
  readonly supersedes: readonly string[];
}

interface CompiledTask {
  readonly issue: string;
  readonly work: string;
}

interface FoundTask extends CompiledTask {
  readonly done: boolean;
  /** From its box to the end of that line. */
  readonly start: number;
  readonly end: number;
}

/** The plan's body with the agreement merged in. Compiling it again changes nothing. */
export function compilePlan(body: string, agreement: Agreement): string {
  const tasks = agreement.choices.map((choice) => taskFor(choice, agreement.seats));
  const missing = tasks.filter((task) => !hasPlace(task, findEarlier(body, task, agreement)));
  const replaced = tasks.reduce((text, task) => replaceEarlier(text, task, agreement), body);
  return missing.length > 0 ? appendUnderHeading(replaced, missing, agreement) : replaced;
}

function taskFor([issue, option]: Pair, seats: readonly string[]): CompiledTask {
  const owner = findName(option, seats)?.replace(/^@/, "");
  return { issue: issue.replaceAll(": ", " - "), work: owner ? `@${owner}` : option };
}

function textOf({ issue, work }: CompiledTask, { shortId }: Agreement): string {
  return toTaskText(`${issue}: ${work} (decision ${shortId})`);
}

function findEarlier(body: string, task: CompiledTask, agreement: Agreement): FoundTask[] {
  const ids = [...agreement.supersedes, agreement.shortId];
  return findTasks(body).flatMap(({ offset: start, done }) => {
    const end = `${body}\n`.indexOf("\n", start);
    const text = body.slice(start + "[ ]".length, end).trim();
    const [, issue = "", work = "", id = ""] = COMPILED.exec(text) ?? [];
    const isEarlier = ids.includes(id) && foldName(issue) === foldName(task.issue);
    return isEarlier ? { issue, work, done, start, end } : [];
  });
}

/** Work that was agreed before and is finished is not asked for again. */
function hasPlace(task: CompiledTask, earlier: readonly FoundTask[]): boolean {
  const latest = earlier.at(-1);
  return earlier.some(({ done }) => !done) || (latest !== undefined && isSameWork(latest, task));
}

/** An open task that still holds is left as it is, and so keeps its claim. */
function replaceEarlier(body: string, task: CompiledTask, agreement: Agreement): string {
  const open = findEarlier(body, task, agreement).filter(({ done }) => !done);
  const kept = open.find((found) => isSameWork(found, task)) ?? open.at(-1);
  return open.reduceRight((text, found) => {
    if (found !== kept) {
      return text.slice(0, text.lastIndexOf("\n", found.start) + 1) + text.slice(found.end + 1);
    }
    if (isSameWork(found, task)) return text;
    return `${text.slice(0, found.start)}[ ] ${textOf(task, agreement)}${text.slice(found.end)}`;
  }, body);
}

function isSameWork(one: CompiledTask, other: CompiledTask): boolean {
  return foldName(one.work) === foldName(other.work);
}

function appendUnderHeading(
  body: string,
  tasks: readonly CompiledTask[],
  agreement: Agreement,
): string {
  const append = (start: string): string =>
    tasks.reduce((text, task) => appendTask(text, textOf(task, agreement)).body, start);
  const heading = `## ${plain(agreement.topic)}`;
  if (body.match(/^#+ .*$/gm)?.at(-1) === heading) return append(body);

  const headed = `${body.trimEnd() || "# Tasks"}\n\n${heading}\n`;
  const appended = append(headed);
  // A file that ends inside a code fence gets its tasks at the top, and the heading would be lost.
  return appended.startsWith(headed) ? appended : append(body);
}
