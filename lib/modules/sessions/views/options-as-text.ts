import { oneLine } from "@/lib/platform/text/one-line";
import { describeTask } from "../agenda/task-text";
import { entryFor } from "../mediator/board";
import type { Tick } from "../schemas/tick";

type Options = Pick<Tick, "issues" | "issue_options" | "descriptions" | "tasks" | "no_work">;

export function findDescription(
  descriptions: Tick["descriptions"],
  issue: string,
  option: string,
): string | undefined {
  return entryFor(entryFor(descriptions, issue), option);
}

/** Each issue's options, and under them what each means and the work that it brings. */
export function describeOptions(agenda: Options): string[] {
  const options = new Map(Object.entries(agenda.issue_options));

  return agenda.issues.flatMap((issue) => {
    const names = options.get(issue) ?? [];

    const details = names.flatMap((option) => {
      const text = findDescription(agenda.descriptions, issue, option);
      const tasks = (agenda.tasks ?? [])
        .filter((task) => task.issue === issue && task.option === option)
        .map((task) => `    - task: ${oneLine(describeTask(task))}`);
      if (text === undefined && tasks.length === 0) return [];
      return [`  - ${option}:${text ? ` ${oneLine(text)}` : ""}`, ...tasks];
    });
    const note = agenda.no_work?.includes(issue) ? " (needs no work)" : "";
    return [`- ${issue}${note}: ${names.join(" | ")}`, ...details];
  });
}
