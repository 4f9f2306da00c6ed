import { type Command, InvalidArgumentError } from "commander";
import { UsageError } from "@/lib/agent-clients/errors";
import type { AttachmentsInput, TaskInput } from "@/lib/modules/sessions/contract";
import { isMapping } from "@/lib/platform/text/parse-object";
import { commaList } from "./flags";
import { readMapping } from "./read-mapping";

type OptionText = Pick<TaskInput, "issue" | "option" | "text">;

export interface AttachmentFlags {
  readonly describe?: readonly OptionText[];
  readonly task?: readonly TaskInput[];
  readonly needsNoWork?: string[];
}

export function withAttachmentFlags(command: Command): Command {
  return command
    .optionsGroup("What the options mean (every seat sees it; each is repeatable):")
    .option("--describe <issue=option: text>", "an option's terms, in full", optionTexts)
    .option(
      "--task <issue=option: text>",
      "work for the plan if that option is chosen; it may end in @owner and (after FIRST WORDS)",
      optionTexts,
    )
    .option("--needs-no-work <issue>", "its line goes into the plan ticked", commaList);
}

/** Undefined if none were given. */
export function readAttachments(flags: AttachmentFlags): AttachmentsInput | undefined {
  const { describe = [], task = [], needsNoWork } = flags;
  if (describe.length === 0 && task.length === 0 && !needsNoWork) return undefined;
  const textsOf = (name: string): Record<string, string> =>
    Object.fromEntries(
      describe.filter(({ issue }) => issue === name).map(({ option, text }) => [option, text]),
    );
  return {
    descriptions: Object.fromEntries(describe.map(({ issue }) => [issue, textsOf(issue)])),
    tasks: [...task],
    no_work: needsNoWork,
  };
}

/** A colon with a space after it comes first, since an option may be a time or an address. */
function optionTexts(given: string, earlier: readonly OptionText[] = []): OptionText[] {
  const match = /^([^=]+)=(.+?):\s(.+)$/s.exec(given) ?? /^([^=]+)=(.+?):(.+)$/s.exec(given);
  const [issue, option, text] = match?.slice(1).map((part) => part.trim()) ?? [];
  if (issue && option && text) return [...earlier, { issue, option, text }];
  throw new InvalidArgumentError('Write it as "issue=option: text", such as "db=postgres: …".');
}

interface AgendaFile extends Required<Pick<AttachmentFlags, "describe" | "task">> {
  readonly issues: Record<string, string[]>;
}

/**
 * An issue has a list of options, or a mapping from each to its description or to
 * `{description, tasks}`. The Hall checks the types of what the file holds.
 */
export async function readAgendaFile(source: string): Promise<AgendaFile> {
  const entries = Object.entries(await readMapping(source));
  const detailed = entries.flatMap(([issue, options]) =>
    Object.entries(isMapping(options) ? options : {}).map(([option, value]) => {
      const { description, tasks, ...rest } = isMapping(value) ? value : { description: value };
      const [unknown] = Object.keys(rest);
      if (unknown === undefined) return { issue, option, description, tasks: [tasks ?? []].flat() };
      throw new UsageError(`${issue}=${option} has "${unknown}". Give it description and tasks.`);
    }),
  );
  const names = entries.map(([issue, all]) => [issue, isMapping(all) ? Object.keys(all) : all]);
  return {
    issues: Object.fromEntries(names),
    describe: detailed.flatMap(({ issue, option, description }) =>
      description ? { issue, option, text: description as string } : [],
    ),
    task: detailed.flatMap(({ issue, option, tasks }) =>
      tasks.map((task) => ({ issue, option, ...(isMapping(task) ? task : { text: task }) })),
    ) as TaskInput[],
  };
}
