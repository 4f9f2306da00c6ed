import {
  appendTasks,
  type ChecklistItem,
  findTasks,
  insertTasks,
  newUid,
  removeTask,
  rewriteTask,
  toTaskText,
  withBox,
} from "@/lib/modules/plan";
import { planKey } from "@/lib/modules/plan/contract";
import { findName, foldName } from "@/lib/platform/text/names";
import type { Pair } from "../agenda/agenda";
import { plain } from "./markdown";

export const TASKS_KEY = planKey("tasks");

/** How a task shows where it came from, so that the file alone tells it from a hand-written one. */
const COMPILED = /^(.+?): (.+) \(decision ([0-9a-f]{8})\)(.*)/;

/** Names and marks that someone typed after what was agreed. */
const ADDED_MARKS = /(?: (?:@[^\s@]+|![a-z]+|\((?:after|depends on) [^()]*\)))+$/i;

/** Stands between what was agreed and a model's step towards it. */
const STEP_MARK = " → ";

/** A concrete task that a model drafted for an issue. */
export interface Step {
  readonly issue: string;
  readonly text: string;
  readonly owner?: string;
}

export interface Agreement {
  readonly topic: string;
  readonly shortId: string;
  readonly choices: readonly Pair[];
  readonly seats: readonly string[];
  /** The short ids of earlier agreements on the same topic. */
  readonly supersedes: readonly string[];
  readonly steps?: readonly Step[];
}

interface CompiledTask {
  readonly issue: string;
  readonly work: string;
}

/** What an agreement asks for on one issue. */
interface NewTask extends CompiledTask {
  readonly lines: readonly string[];
}

interface FoundTask extends CompiledTask {
  readonly shortId: string;
  readonly done: boolean;
  readonly item: ChecklistItem;
  /** What followed the decision's mark. */
  readonly tail: string;
}

/** The plan's body with the agreement merged in. Compiling it again changes nothing, even with other steps. */
export function compilePlan(body: string, agreement: Agreement): string {
  const tasks = agreement.choices.map((choice) => taskFor(choice, agreement));
  const missing = tasks.filter((task) => !hasPlace(task, findEarlier(body, task, agreement)));
  const replaced = tasks.reduce((text, task) => replaceEarlier(text, task, agreement), body);
  return missing.length > 0 ? appendUnderHeading(replaced, missing, agreement) : replaced;
}

/** Read from the file, which after a crash may hold the work of an earlier attempt. */
export function hasSteps(body: string, agreement: Agreement): boolean {
  return agreement.choices.some((choice) => {
    const task = taskFor(choice, agreement);
    const found = findEarlier(body, task, agreement);
    return found.some((one) => one.shortId === agreement.shortId && isStepOf(one, task));
  });
}

/** Those of `issues` for which these agreements wrote tasks, and whose tasks are all ticked. */
export function finishedIssues(
  body: string,
  issues: readonly string[],
  shortIds: readonly string[],
): string[] {
  const tasks = findTasks(body).flatMap(({ text, box }) => {
    const [, issue = "", , id = ""] = COMPILED.exec(text) ?? [];
    return shortIds.includes(id) ? { issue, done: box === "done" } : [];
  });
  return issues.filter((name) => {
    const own = tasks.filter(({ issue }) => foldName(issue) === foldName(asIssue(name)));
    return own.length > 0 && own.every(({ done }) => done);
  });
}

/** In a task, the first colon ends the issue's name. */
function asIssue(name: string): string {
  return name.replaceAll(": ", " - ");
}

function taskFor([name, option]: Pair, { seats, shortId, steps = [] }: Agreement): NewTask {
  const mention = (handle: string): string => `@${handle.replace(/^@/, "")}`;
  const seat = findName(option, seats);
  const issue = asIssue(name);
  const work = seat ? mention(seat) : option;
  const endings = steps
    .filter((step) => step.issue === name)
    .map(
      ({ text, owner }) => STEP_MARK + plain(text) + (owner && !seat ? ` ${mention(owner)}` : ""),
    );
  const lines = (endings.length > 0 ? endings : [""]).map((ending) =>
    toTaskText(`${issue}: ${work}${ending} (decision ${shortId})`),
  );
  return { issue, work, lines };
}

function findEarlier(body: string, task: CompiledTask, agreement: Agreement): FoundTask[] {
  const ids = [...agreement.supersedes, agreement.shortId];
  return findTasks(body).flatMap((item) => {
    const line = body.split("\n", item.line).at(-1) ?? "";
    const text = toTaskText(line.slice(line.indexOf("]", item.column) + 1));
    const [, issue = "", work = "", id = "", tail = ""] = COMPILED.exec(text) ?? [];
    const isEarlier = ids.includes(id) && foldName(issue) === foldName(task.issue);
    return isEarlier ? { issue, work, shortId: id, done: item.box !== "open", item, tail } : [];
  });
}

/** Work that was agreed before and is finished is not asked for again. */
function hasPlace(task: CompiledTask, earlier: readonly FoundTask[]): boolean {
  const latest = earlier.at(-1);
  return earlier.some(({ done }) => !done) || (latest !== undefined && isSameWork(latest, task));
}

/** An open task that still holds is left as it is, and so keeps its claim. */
function replaceEarlier(body: string, task: NewTask, agreement: Agreement): string {
  const open = findEarlier(body, task, agreement).filter(({ done }) => !done);
  const outdated = open.filter((found) => !isSameWork(found, task));
  const replaced = outdated.length === open.length ? open.at(-1) : undefined;
  return outdated.reduceRight((text, found) => {
    const [first = "", ...more] = task.lines;
    const { item } = found;
    const added = additionsTo(found);
    const isBare = added === "" && item.lastLine === item.line;
    if (found !== replaced) return isBare ? removeTask(text, item) : withBox(text, item, "dropped");

    const below = insertTasks(
      text,
      item,
      more.map((line) => ({ text: line })),
    );
    return rewriteTask(below, item, { uid: item.writtenUid ?? newUid(), text: first + added });
  }, body);
}

/** What someone added to the line. The owner of a model's step was not added, and goes with it. */
function additionsTo({ work, tail }: FoundTask): string {
  return (work.includes(STEP_MARK) ? "" : (ADDED_MARKS.exec(work)?.[0] ?? "")) + tail;
}

function isSameWork(found: FoundTask, task: CompiledTask): boolean {
  const wordings = [found.work, found.work.replace(ADDED_MARKS, "")];
  return wordings.some((work) => foldName(work) === foldName(task.work)) || isStepOf(found, task);
}

function isStepOf(found: FoundTask, task: CompiledTask): boolean {
  return foldName(found.work).startsWith(foldName(task.work + STEP_MARK));
}

function appendUnderHeading(body: string, tasks: readonly NewTask[], agreement: Agreement): string {
  const append = (start: string): string =>
    appendTasks(
      start,
      tasks.flatMap(({ lines }) => lines.map((text) => ({ text }))),
    );
  const heading = `## ${plain(agreement.topic)}`;
  if (body.match(/^#+ .*$/gm)?.at(-1) === heading) return append(body);

  const headed = `${body.trimEnd() || "# Tasks"}\n\n${heading}\n`;
  const appended = append(headed);
  // A file that ends inside a code fence gets its tasks at the top, and the heading would be lost.
  return appended.startsWith(headed) ? appended : append(body);
}
