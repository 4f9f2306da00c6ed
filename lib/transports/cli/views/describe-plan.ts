import {
  describeJournalEntry,
  describeStanding,
  type Plan,
  type PlanWarning,
  type ReadyTasks,
  type Task,
  type TaskBrief,
  type TaskSummary,
  withoutOwnClaim,
} from "@/lib/modules/plan/contract";
import { oneLine } from "@/lib/platform/text/one-line";

export function titleChip({ title }: Pick<Plan, "title">): string | null {
  return title && `[ ${oneLine(title)} ]`;
}

export function describeTask(task: Task): string {
  const box = task.done ? "x" : task.state === "dropped" ? "-" : " ";
  const standing = describeStanding(task);
  return `[${box}] ${task.uid}  ${oneLine(task.title)}${standing && `  (${oneLine(standing)})`}`;
}

/** The task with all that is under it and behind it. */
export function describeBrief(task: TaskBrief, reader: string): string[] {
  const { details, steps, part_of, comes_after, decision, branch, done } = task;
  const journal = withoutOwnClaim(task.journal, reader);
  const below = [
    part_of && `A step of ${nameTask(part_of)}`,
    details,
    ...steps.map((step) => `[${step.done ? "x" : " "}] ${step.uid}  ${oneLine(step.text)}`),
    ...comes_after.map((other) => {
      const evidence = [other.state, other.branch, other.commit?.slice(0, 7)];
      const facts = [...evidence, other.landed === false && "not landed"].filter(Boolean);
      return `After ${nameTask(other)} (${facts.join(", ")})`;
    }),
    decision &&
      `From ${decision.key}${decision.status ? `, which is ${decision.status}` : ""}:\n${indent(decision.text)}`,
    branch && !done && journal.length > 0 && `Branch: ${branch}`,
    ...journal.map((entry) => `${entry.at.slice(0, 16)}Z ${describeJournalEntry(entry)}`),
  ];
  return [describeTask(task), ...below.flatMap((text) => (text ? indent(text) : []))];
}

export function describeSome(lead: string, tasks: readonly TaskSummary[]): string | false {
  return tasks.length > 0 && `${lead}: ${tasks.map(nameTask).join("; ")}`;
}

export function describeNoneReady(
  { why_none, holding }: ReadyTasks,
  handle: string,
): (string | false)[] {
  return [
    `No task is ready for ${handle}. ${why_none ?? "Ask again."}`,
    describeSome("You hold", holding),
  ];
}

export function describeWarnings(warnings: readonly PlanWarning[]): string[] {
  return warnings.map(({ message }) => `warning: ${message}`);
}

function nameTask({ uid, title }: TaskSummary): string {
  return `${uid} ${oneLine(title)}`;
}

function indent(text: string): string {
  return text.replace(/^(?=.)/gm, "  ");
}
