import type { Command, CommandOptions } from "commander";
import { CliError, UsageError } from "@/lib/agent-clients/errors";
import { printable, printAside } from "@/lib/agent-clients/print";
import {
  addTask,
  claimNextTask,
  claimTask,
  getPlan,
  releaseTask,
  type Task,
  toggleTask,
} from "@/lib/modules/plan/contract";
import { quote } from "@/lib/platform/text/format";
import { oneLine } from "@/lib/platform/text/one-line";
import { action, type Cli } from "../cli";
import { toAmount } from "../input/flags";
import { textOrInput } from "../input/read-text";
import { describeTask } from "../views/describe-plan";

interface TaskOptions {
  readonly expect?: string;
  readonly ttl?: number;
  readonly force?: boolean;
}

const EXPECT = ["--expect <text>", "refuse if the task at that id no longer reads so"] as const;
const TTL = ["--ttl <seconds>", "how long the claim outlasts your last call"] as const;
const LONGEST_TEXT_IN_HINT = 200;

export function addTaskCommands(plan: Command): void {
  const task = plan.command("task").description("add, claim and finish tasks");
  task
    .command("add [text]")
    .description("add a task; @handle in it keeps it for that agent")
    .option("-f, --file <slug>", "the plan file; tasks by default")
    .action(action(add));
  addWorkCommands(task, { hidden: false });
  // Agents often leave out "task".
  addWorkCommands(plan, { hidden: true });
}

function addWorkCommands(task: Command, listing: CommandOptions): void {
  for (const [name, done] of [["done", true] as const, ["undo", false] as const]) {
    task
      .command(`${name} [ids...]`, listing)
      .description(`${done ? "tick" : "untick"} tasks; at a terminal, no ids offers a list`)
      .option(...EXPECT)
      .action(action((cli, ids: string[], options: TaskOptions) => mark(cli, ids, done, options)));
  }
  task
    .command("claim <id>", listing)
    .description("claim a task, so that no other agent takes it")
    .option(...EXPECT)
    .option(...TTL, toAmount)
    .action(action(claim));
  task
    .command("release <id>", listing)
    .description("give up a claim")
    .option("--force", "release it whoever holds it")
    .action(action(release));
  task
    .command("next", listing)
    .description("claim the first open task that is yours or nobody's")
    .option(...TTL, toAmount)
    .action(action(next));
}

async function add(
  cli: Cli,
  given: string | undefined,
  { file }: { file?: string },
): Promise<void> {
  const { room, handle } = cli;
  const text = await textOrInput(given, "task");
  const task = await cli.client.call(addTask, { room, text, slug: file, handle });
  cli.show(task, `Added ${describeTask(task)}`);
}

async function mark(cli: Cli, ids: string[], done: boolean, options: TaskOptions): Promise<void> {
  const { room, handle } = cli;
  const marked: Task[] = [];
  const chosen = await choose(cli, ids, done, options);
  for (const { id, text } of chosen) {
    const input = { room, id, done, handle, expect_text: text };
    const task = await cli.client.call(toggleTask, input);
    if (task.warning) printAside(`warning: ${task.warning}`);
    marked.push(task);
  }
  const hint = done && marked.length > 0 && cli.next("plan task next");
  cli.show(marked, [...marked.map(describeTask), hint]);
}

/** Several ids are looked up first, so that a mistyped one does not leave half of them changed. */
async function choose(
  cli: Cli,
  ids: readonly string[],
  done: boolean,
  { expect }: TaskOptions,
): Promise<{ id: string; text?: string }[]> {
  if (ids.length === 1) return ids.map((id) => ({ id, text: expect }));
  if (expect !== undefined) throw new UsageError("--expect goes with exactly one id.");
  const listing = cli.command(done ? "plan tasks" : "plan tasks --all");
  if (ids.length === 0 && !(process.stdin.isTTY && process.stderr.isTTY)) {
    throw new UsageError(`Name the tasks by id, such as tasks:3. See them with: ${listing}`);
  }

  const { tasks } = await cli.client.call(getPlan, { room: cli.room });
  if (ids.length === 0) {
    const candidates = tasks.filter((task) => task.done !== done);
    if (candidates.length === 0) throw new CliError(`No task is ${done ? "open" : "done"}.`);
    return chooseTasks(done ? "Which are done?" : "Which are open again?", candidates);
  }
  return ids.map((id) => {
    const task = tasks.find((candidate) => candidate.id === id);
    if (task) return task;
    throw new CliError(`There is no task ${id}, so none was changed. See them with: ${listing}`);
  });
}

async function claim(cli: Cli, id: string, { expect, ttl }: TaskOptions): Promise<void> {
  const input = { room: cli.room, id, handle: cli.handle, expect_text: expect, ttl_seconds: ttl };
  showClaim(cli, await cli.client.call(claimTask, input));
}

async function next(cli: Cli, { ttl }: TaskOptions): Promise<void> {
  const input = { room: cli.room, handle: cli.handle, ttl_seconds: ttl };
  const task = await cli.client.call(claimNextTask, input);
  if (task) showClaim(cli, task);
  else cli.show(null, `No open task is free for ${cli.handle}. ${cli.next("catchup")}`);
}

async function release(cli: Cli, id: string, { force }: TaskOptions): Promise<void> {
  const handle = force ? undefined : cli.handle;
  const task = await cli.client.call(releaseTask, { room: cli.room, id, handle });
  cli.show(task, `Released ${describeTask(task)}`);
}

/** An id is a line number, which may have moved by the time that the work is done. */
function showClaim(cli: Cli, task: Task): void {
  const guard = task.text.length <= LONGEST_TEXT_IN_HINT ? ` --expect ${quote(task.text)}` : "";
  const finish = cli.command(`plan task done ${quote(task.id)}${guard}`);
  cli.show(task, [describeTask(task), `When it is done: ${finish}`]);
}

/** Asks the person at the terminal. Ctrl-C chooses none. */
async function chooseTasks(message: string, tasks: readonly Task[]): Promise<Task[]> {
  const { default: checkbox } = await import("@inquirer/checkbox");
  const choices = tasks.map((task) => ({
    name: printable(oneLine(`${task.id} ${task.text}`)),
    value: task,
  }));
  try {
    return await checkbox({ message, choices, pageSize: 15 }, { output: process.stderr });
  } catch (error) {
    if (error instanceof Error && error.name === "ExitPromptError") return [];
    throw error;
  }
}
