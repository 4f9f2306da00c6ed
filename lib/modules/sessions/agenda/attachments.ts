import { formatBytes } from "@/lib/platform/config/limits";
import { HallError } from "@/lib/platform/errors/hall-error";
import { foldName } from "@/lib/platform/text/names";
import type { Offer } from "../mediator/situation";
import { MAX_ATTACHED_TASKS } from "../schemas/attachments";
import type { AttachedTask } from "../schemas/offer";
import { type Agenda, findIssue, findPair } from "./agenda";

interface OnOption {
  readonly issue: string;
  readonly option: string;
}

export interface Description extends OnOption {
  readonly text: string;
  readonly by?: string;
}

/** What the opener and the seats have put on the options. All of it is public. */
export interface Attachments {
  /** At most one by each author on an option. */
  readonly descriptions: readonly Description[];
  readonly tasks: readonly AttachedTask[];
  readonly noWork: readonly string[];
}

export const NO_ATTACHMENTS: Attachments = { descriptions: [], tasks: [], noWork: [] };

/** Every seat reads all of it in every round. */
const MAX_BYTES = 64 * 1024;

export interface Amendment extends Attachments {
  readonly removedTasks: readonly string[];
  /** The uids of the plan's tasks that an `after` may name, by the name used. */
  readonly planTasks: ReadonlyMap<string, string>;
}

/** Giving the same again changes nothing. A task with the words of an earlier one replaces it. */
export function amend(current: Attachments, amendment: Amendment): Attachments {
  const kept = withoutTasks(current.tasks, amendment.removedTasks);
  const tasks = amendment.tasks.reduce(
    (all, task) => upsert(all, task, (other) => foldName(other.text) === foldName(task.text)),
    kept,
  );
  const next = {
    descriptions: amendment.descriptions.reduce(addDescription, current.descriptions),
    tasks: tasks.map((task) =>
      amendment.tasks.includes(task) ? spellAfter(task, tasks, amendment.planTasks) : task,
    ),
    noWork: [...new Set([...current.noWork, ...amendment.noWork])],
  };
  requireNoCycle(next.tasks);
  if (tasks.length > MAX_ATTACHED_TASKS || Buffer.byteLength(JSON.stringify(next)) > MAX_BYTES) {
    throw new HallError(
      "invalid",
      `A session holds at most ${MAX_ATTACHED_TASKS} attached tasks, and ${formatBytes(MAX_BYTES)} of them and descriptions together. Put the rest in a memory and name its key.`,
      { code: "attachments_full" },
    );
  }
  return next;
}

/** Those on the agenda's options, in its spelling. An open agenda may gain the others later. */
export function attachmentsOn(agenda: Agenda, attachments = NO_ATTACHMENTS): Attachments {
  const spelled = <Item extends OnOption>(item: Item): Item[] => {
    const pair = findPair(agenda, [item.issue, item.option]);
    return pair ? [{ ...item, issue: pair[0], option: pair[1] }] : [];
  };
  return {
    descriptions: attachments.descriptions.flatMap(spelled),
    tasks: attachments.tasks.flatMap(spelled),
    noWork: attachments.noWork.flatMap((name) => findIssue(agenda, name)?.name ?? []),
  };
}

/** What comes with an offer, and so is accepted with it. */
export function attachmentsOf(offer: Offer, attachments?: Attachments): Attachments {
  const agenda = Object.entries(offer).map(([name, option]) => ({ name, options: [option] }));
  return attachmentsOn(agenda, attachments);
}

/** The first description of an option, with what other seats added to it. */
export function descriptionOf({ descriptions }: Attachments, target: OnOption): string {
  return descriptions
    .filter((description) => isSameOption(description, target))
    .map(({ text, by }, index) => (index === 0 ? text : `(${by ?? "The opener"} adds: ${text})`))
    .join(" ");
}

function addDescription(all: readonly Description[], added: Description): readonly Description[] {
  const isKnown = all.some((other) => isSameOption(other, added) && other.text === added.text);
  return isKnown ? all : upsert(all, added, (other) => other.by === added.by);
}

function upsert<Item extends OnOption>(
  all: readonly Item[],
  item: Item,
  isReplaced: (other: Item) => boolean,
): readonly Item[] {
  const index = all.findIndex((other) => isSameOption(other, item) && isReplaced(other));
  return index < 0 ? [...all, item] : all.with(index, item);
}

function isSameOption(one: OnOption, other: OnOption): boolean {
  return (
    foldName(one.issue) === foldName(other.issue) && foldName(one.option) === foldName(other.option)
  );
}

function withoutTasks(
  tasks: readonly AttachedTask[],
  names: readonly string[],
): readonly AttachedTask[] {
  const removed = names.map((name) => findTask(name, tasks) ?? refuseUnknown(name, tasks));
  return tasks
    .filter(({ text }) => !removed.includes(text))
    .map((task) => ({ ...task, after: task.after.filter((text) => !removed.includes(text)) }));
}

/** Gives each attached task that `task` waits on its whole text, and each of the plan's its uid. */
function spellAfter(
  task: AttachedTask,
  all: readonly AttachedTask[],
  planTasks: Amendment["planTasks"],
): AttachedTask {
  const others = all.filter((other) => other !== task);
  const siblings = others.filter((other) => isSameOption(other, task));
  // Two options of one issue are never both chosen.
  const elsewhere = others.filter((other) => foldName(other.issue) !== foldName(task.issue));
  const after = task.after.map(
    (name) =>
      findTask(name, siblings) ??
      findTask(name, elsewhere) ??
      planTasks.get(name) ??
      refuseUnknown(name, [...siblings, ...elsewhere]),
  );
  return { ...task, after: [...new Set(after)] };
}

/** The text of the task that `name` is, or is the first whole words of. */
function findTask(name: string, tasks: readonly AttachedTask[]): string | undefined {
  const wordsOf = (text: string): string =>
    `${text
      .toLowerCase()
      .replace(/[\s.,:;]+/g, " ")
      .trim()} `;
  const texts = [...new Set(tasks.map(({ text }) => text))];
  const matches = texts.filter((text) => wordsOf(text).startsWith(wordsOf(name)));
  const exact = matches.find((text) => wordsOf(text) === wordsOf(name));
  if (exact !== undefined || matches.length < 2) return exact ?? matches[0];
  throw new HallError(
    "invalid",
    `"${name}" starts several tasks: ${matches.join("; ")}. Give more of its words.`,
    { code: "ambiguous_task" },
  );
}

function refuseUnknown(name: string, tasks: readonly AttachedTask[]): never {
  const known = tasks.map(({ text }) => text).join("; ") || "none";
  throw new HallError(
    "invalid",
    `"${name}" names no task. Give the first words of an attached one (${known}), or a uid from the plan.`,
    { code: "unknown_task" },
  );
}

function requireNoCycle(tasks: readonly AttachedTask[]): void {
  let waiting = tasks;
  for (;;) {
    const texts = new Set(waiting.map(({ text }) => text));
    const still = waiting.filter(({ after }) => after.some((text) => texts.has(text)));
    if (still.length === 0) return;
    if (still.length === waiting.length) {
      throw new HallError("invalid", `These tasks wait on each other: ${[...texts].join("; ")}.`, {
        code: "task_cycle",
      });
    }
    waiting = still;
  }
}
