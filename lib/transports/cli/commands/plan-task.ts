import { type Command, Option } from "commander";
import { UsageError } from "@/lib/agent-clients/errors";
import { findBranch } from "@/lib/git/find-workplace";
import { printAside } from "@/lib/agent-clients/print";
import {
  addTask,
  blockTask,
  dropTask,
  editTask,
  noteTask,
  PRIORITIES,
  type Priority,
  unblockTask,
} from "@/lib/modules/plan/contract";
import { listPresences } from "@/lib/modules/presence/contract";
import { excerpt } from "@/lib/platform/text/format";
import { action, type Cli } from "../cli";
import { orFailure } from "../git/site";
import { commaList, repeated } from "../input/flags";
import { textOrInput } from "../input/read-text";
import { describeSome, describeTask } from "../views/describe-plan";
import { addWorkCommands, describeClaim, NOTE, show } from "./plan-work";

const MOST_OTHERS = 4;

interface Content {
  /** False for `--no-after`. */
  readonly after?: string[] | false;
  readonly priority?: Priority;
  readonly details?: string;
  readonly step?: string[];
}

export function addTaskCommands(plan: Command): void {
  const task = plan.command("task").description("add, claim and finish tasks");
  withContent(task.command("add [text]"))
    .description("add a task; @handle at its end keeps it for that agent")
    .option("-f, --file <slug>", "the plan file; tasks by default")
    .option("--claim", "also claim it")
    .action(action(add));
  task
    .command("show <id>")
    .description("all that is needed to resume a task: details, steps and journal")
    .action(action(show));
  withContent(task.command("edit <id> [text]"))
    .description("change a task; what is not given stays")
    .option("--text <text>", "its new text, if not given as an argument")
    .option("--also-after <id>", "one more task for it to wait on", commaList)
    .option("--no-after", "let it wait on nothing")
    .option("--owner <name>", 'keep it for that agent; "" for nobody')
    .action(action(edit));
  addWorkCommands(task, { hidden: false });
  task.command("note <id> [text]").description("add to a task's journal").action(action(note));
  task.command("block <id> [reason]").description("keep a task from next").action(action(block));
  task
    .command("unblock <id>")
    .description("let it be handed out again")
    .option(...NOTE)
    .action(action(unblock));
  task
    .command("drop <id>")
    .description("mark a task as not to be done, which frees those that waited on it")
    .option(...NOTE)
    .action(action(drop));

  // Agents often leave out "task".
  addWorkCommands(plan, { hidden: true });
}

function withContent(command: Command): Command {
  return command
    .option(
      "--after <id>",
      "a task that it waits on; may be repeated",
      (id, earlier?: string[] | false) => commaList(id, earlier || []),
    )
    .addOption(new Option("--priority <level>", "normal by default").choices(PRIORITIES))
    .option("--details <text>", "markdown to write under it; - reads standard input")
    .option("--step <text>", "a box to add under it; may be repeated", repeated);
}

async function readContent({ after, priority, details, step }: Content) {
  return {
    after: after === false ? [] : after,
    priority,
    details: details === undefined ? undefined : await textOrInput(details, "details"),
    steps: step,
  };
}

async function add(
  cli: Cli,
  given: string | undefined,
  { file, claim, ...content }: Content & { file?: string; claim?: boolean },
): Promise<void> {
  const { room, handle } = cli;
  const text = await textOrInput(given, "task");
  const input = { room, handle, text, slug: file, claim, ...(await readContent(content)) };
  const task = await cli.client.call(addTask, {
    ...input,
    branch: claim ? findBranch(".") : undefined,
  });
  // The caller has just written the details.
  if (claim) {
    const lines = await describeClaim(cli, { ...task, details: "" });
    return cli.show(task, [...lines, ...(await describeOthersWork(cli))]);
  }
  if (task.warning) printAside(`warning: ${task.warning}`);
  cli.show(task, `Added ${describeTask(task)}`);
}

/** Nobody has planned a task that an agent brings along, so it may overlap one of these. */
async function describeOthersWork(cli: Cli): Promise<string[]> {
  const roster = await orFailure((signal) => cli.unnamedClient.call(listPresences, {}, { signal }));
  // The task is added, and a failure here would have the caller add it again.
  if (roster instanceof Error) return [];
  return roster.presences
    .filter(
      ({ agent_id, room, task_ref }) => agent_id !== cli.handle && room === cli.room && task_ref,
    )
    .slice(0, MOST_OTHERS)
    .map(({ agent_id, task_ref }) => `${agent_id} is on: ${excerpt(task_ref ?? "", 160)}`);
}

async function edit(
  cli: Cli,
  id: string,
  given: string | undefined,
  {
    text = given,
    owner,
    alsoAfter,
    ...content
  }: Content & { text?: string; owner?: string; alsoAfter?: string[] },
): Promise<void> {
  const changes = { text, owner, add_after: alsoAfter, ...(await readContent(content)) };
  if (Object.values(changes).every((value) => value === undefined)) {
    throw new UsageError(
      "Say what to change: a new text, --details, --step, --priority, --after or --owner.",
    );
  }
  const task = await cli.client.call(editTask, { ...about(cli, id), ...changes });
  cli.show(task, `Changed ${describeTask(task)}`);
}

async function note(cli: Cli, id: string, given: string | undefined): Promise<void> {
  const text = await textOrInput(given, "note");
  const task = await cli.client.call(noteTask, { ...about(cli, id), text });
  cli.show(task, `Noted on ${task.uid}.`);
}

async function block(cli: Cli, id: string, given: string | undefined): Promise<void> {
  const reason = await textOrInput(given, "reason");
  const task = await cli.client.call(blockTask, { ...about(cli, id), reason });
  cli.show(task, describeTask(task));
}

async function unblock(cli: Cli, id: string, { note }: { note?: string }): Promise<void> {
  const task = await cli.client.call(unblockTask, { ...about(cli, id), note });
  cli.show(task, describeTask(task));
}

async function drop(cli: Cli, id: string, { note }: { note?: string }): Promise<void> {
  const task = await cli.client.call(dropTask, { ...about(cli, id), note });
  if (task.warning) printAside(`warning: ${task.warning}`);
  cli.show(task, [describeTask(task), describeSome("No longer waiting on it", task.ready)]);
}

function about({ room, handle }: Cli, id: string): { room: string; handle: string; id: string } {
  return { room, handle, id };
}
