import { type ChecklistItem, findTasks, toTaskText } from "@/lib/modules/plan";
import { findName, foldName } from "@/lib/platform/text/names";
import type { Pair } from "../agenda/agenda";
import type { Attachments } from "../agenda/attachments";

/** How a line shows where it came from, so that the file alone tells it from a hand-written one. */
const COMPILED = /^(.+?): (.+) \(decision ([0-9a-f]{8})\)(.*)/;

/** Names and marks that someone typed after what was agreed. */
export const ADDED_MARKS = /(?: (?:@[^\s@]+|![a-z]+|\((?:after|depends on) [^()]*\)))+$/i;

/** Stands between what was agreed and a model's step towards it. */
export const STEP_MARK = " → ";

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
  /** Those of the chosen options. */
  readonly attachments?: Attachments;
}

/** What the plan says of one issue, as in `db: postgres`. */
export interface DecisionLine {
  readonly issue: string;
  readonly work: string;
}

export interface FoundLine extends DecisionLine {
  readonly shortId: string;
  readonly done: boolean;
  readonly item: ChecklistItem;
  /** What followed the decision's mark. */
  readonly tail: string;
}

export function lineFor([name, option]: Pair, { seats }: Agreement): DecisionLine {
  const seat = findName(option, seats);
  return { issue: asIssue(name), work: seat ? mention(seat) : option };
}

export function mention(handle: string): string {
  return `@${handle.replace(/^@/, "")}`;
}

/** In a line, the first colon ends the issue's name. */
export function asIssue(name: string): string {
  return name.replaceAll(": ", " - ");
}

/** An attached task bears the decision's mark too, and may well hold a colon, but is no such line. */
export function findDecisionLines(body: string, shortIds: readonly string[]): FoundLine[] {
  const items = findTasks(body);
  const attached = new Set(items.flatMap((item) => (item.isMilestone ? item.after : [])));
  const lines = body.split("\n");
  return items.flatMap((item) => {
    const line = lines[item.line - 1] ?? "";
    const text = toTaskText(line.slice(line.indexOf("]", item.column) + 1));
    const [, issue = "", work = "", shortId = "", tail = ""] = COMPILED.exec(text) ?? [];
    if (!shortIds.includes(shortId) || attached.has(item.writtenUid ?? "")) return [];
    return { issue, work, shortId, done: item.box !== "open", item, tail };
  });
}

/** The lines on the same issue, from this agreement and from those that it supersedes. */
export function findEarlier(body: string, line: DecisionLine, agreement: Agreement): FoundLine[] {
  return findDecisionLines(body, [...agreement.supersedes, agreement.shortId]).filter(
    ({ issue }) => foldName(issue) === foldName(line.issue),
  );
}

export function isSameWork(found: FoundLine, line: DecisionLine): boolean {
  const wordings = [found.work, found.work.replace(ADDED_MARKS, "")];
  return wordings.some((work) => foldName(work) === foldName(line.work)) || isStepOf(found, line);
}

export function isStepOf(found: FoundLine, line: DecisionLine): boolean {
  return foldName(found.work).startsWith(foldName(line.work + STEP_MARK));
}
