import {
  appendTasks,
  insertTasks,
  newUid,
  removeTask,
  rewriteTask,
  toTaskText,
  withBox,
} from "@/lib/modules/plan";
import { planKey } from "@/lib/modules/plan/contract";
import { foldName } from "@/lib/platform/text/names";
import type { Pair } from "../agenda/agenda";
import { addWork, dropOverruledWork } from "./compile-work";
import {
  ADDED_MARKS,
  type Agreement,
  asIssue,
  type DecisionLine,
  findDecisionLines,
  findEarlier,
  type FoundLine,
  isSameWork,
  isStepOf,
  lineFor,
  mention,
  STEP_MARK,
} from "./decision-lines";
import { plain } from "./markdown";

export const TASKS_KEY = planKey("tasks");

/** What an agreement asks for on one issue. */
interface NewTask extends DecisionLine {
  readonly lines: readonly string[];
}

/** The plan's body with the agreement merged in. Compiling it again changes nothing, even with other steps. */
export function compilePlan(before: string, agreement: Agreement): string {
  const body = dropOverruledWork(before, agreement);
  const tasks = agreement.choices.map((choice) => taskFor(choice, agreement));
  const missing = tasks.filter((task) => !hasPlace(task, findEarlier(body, task, agreement)));
  const replaced = tasks.reduce((text, task) => replaceEarlier(text, task, agreement), body);
  const whole = missing.length > 0 ? appendUnderHeading(replaced, missing, agreement) : replaced;
  return addWork(whole, agreement);
}

/** Read from the file, which after a crash may hold the work of an earlier attempt. */
export function hasSteps(body: string, agreement: Agreement): boolean {
  return agreement.choices.some((choice) => {
    const line = lineFor(choice, agreement);
    const found = findEarlier(body, line, agreement);
    return found.some((one) => one.shortId === agreement.shortId && isStepOf(one, line));
  });
}

/** Those of `issues` for which these agreements wrote tasks, and whose tasks are all ticked. */
export function finishedIssues(
  body: string,
  issues: readonly string[],
  shortIds: readonly string[],
): string[] {
  const lines = findDecisionLines(body, shortIds);
  return issues.filter((name) => {
    const own = lines.filter(({ issue }) => foldName(issue) === foldName(asIssue(name)));
    return own.length > 0 && own.every(({ item }) => item.box === "done");
  });
}

function taskFor(choice: Pair, agreement: Agreement): NewTask {
  const { shortId, steps = [] } = agreement;
  const { issue, work } = lineFor(choice, agreement);
  const isOwned = work.startsWith("@");
  const endings = steps
    .filter((step) => step.issue === choice[0])
    .map(
      ({ text, owner }) =>
        STEP_MARK + plain(text) + (owner && !isOwned ? ` ${mention(owner)}` : ""),
    );
  const lines = (endings.length > 0 ? endings : [""]).map((ending) =>
    toTaskText(`${issue}: ${work}${ending} (decision ${shortId})`),
  );
  return { issue, work, lines };
}

/** Work that was agreed before and is finished is not asked for again. */
function hasPlace(task: DecisionLine, earlier: readonly FoundLine[]): boolean {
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
function additionsTo({ work, tail }: FoundLine): string {
  return (work.includes(STEP_MARK) ? "" : (ADDED_MARKS.exec(work)?.[0] ?? "")) + tail;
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
