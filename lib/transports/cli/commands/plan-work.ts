import type { Command, CommandOptions } from "commander";
import { CliError, UsageError } from "@/lib/agent-clients/errors";
import { printable, printAside } from "@/lib/agent-clients/print";
import { findBranch } from "@/lib/git/find-workplace";
import {
  claimNextTask,
  claimTask,
  getPlan,
  getTask,
  isOpen,
  listReadyTasks,
  releaseTask,
  type Task,
  type TaskBrief,
  toggleTask,
} from "@/lib/modules/plan/contract";
import { describeFiles } from "@/lib/modules/presence/contract";
import { quote } from "@/lib/platform/text/format";
import { oneLine } from "@/lib/platform/text/one-line";
import { action, type Cli } from "../cli";
import { skipBaseConflictNotice, takeBaseConflict } from "../git/base-conflict";
import { ownSideOf } from "../git/describe-forecast";
import { runForecast } from "../git/run-forecast";
import { siteOf } from "../git/site";
import {
  describeTaskWorktree,
  findEvidence,
  findTaskWorktree,
  lacksEarlierWork,
  unlessGitFails,
} from "../git/task-evidence";
import { toAmount } from "../input/flags";
import {
  describeBrief,
  describeNoneReady,
  describeSome,
  describeTask,
  describeWarnings,
} from "../views/describe-plan";

interface TaskOptions {
  readonly expect?: string;
  readonly ttl?: number;
  readonly force?: boolean;
  readonly to?: string;
  readonly note?: string;
  readonly next?: boolean;
}

export const NOTE = ["--note <text>", "for the task's journal"] as const;
const EXPECT = ["--expect <text>", "refuse if the task at that id no longer reads so"] as const;
const TTL = ["--ttl <seconds>", "how long the claim outlasts your last call"] as const;

export function addWorkCommands(task: Command, listing: CommandOptions): void {
  task
    .command("next", listing)
    .description("claim the most urgent ready task that is yours or nobody's")
    .option(...TTL, toAmount)
    .action(action(next));
  task
    .command("claim <id>", listing)
    .description("claim a task, so that no other agent takes it")
    .option(...EXPECT)
    .option(...TTL, toAmount)
    .action(action(claim));
  task
    .command("done [ids...]", listing)
    .description("tick tasks; at a terminal, no ids offers a list")
    .option(...NOTE)
    .option("--next", "then claim the next ready task")
    .option(...EXPECT)
    .action(action(finish));
  task
    .command("undo [ids...]", listing)
    .description("untick tasks; at a terminal, no ids offers a list")
    .option(...EXPECT)
    .action(action(reopen));
  task
    .command("release <id>", listing)
    .description("give up a claim, or hand it over")
    .option("--to <name>", "the agent that takes it on")
    .option(...NOTE)
    .option("--force", "release it whoever holds it")
    .action(action(release));
}

export async function show(cli: Cli, id: string): Promise<void> {
  const task = await cli.client.call(getTask, { room: cli.room, id });
  // Its holder knows its own worktree, and needs that of the agent that it took over from.
  const earlier =
    task.claimed_by === cli.handle &&
    cli.workplace &&
    (await findTaskWorktree(siteOf(cli), task, cli.handle));
  const worktree = earlier || (cli.workplace && (await findTaskWorktree(siteOf(cli), task)));
  if (task.warning) printAside(`warning: ${task.warning}`);
  cli.show({ ...task, worktree }, [
    ...describeBrief(task, cli.handle),
    worktree && `  ${describeTaskWorktree(worktree)}`,
  ]);
}

async function next(cli: Cli, { ttl }: TaskOptions): Promise<void> {
  const input = { room: cli.room, handle: cli.handle, ttl_seconds: ttl, branch: findBranch(".") };
  const task = await cli.client.call(claimNextTask, input);
  if (task) return showClaim(cli, task);

  const why = await explainNoneReady(cli);
  if (cli.options.json) printAside(why);
  cli.show(null, why);
}

async function claim(cli: Cli, id: string, { expect, ttl }: TaskOptions): Promise<void> {
  const input = { room: cli.room, id, handle: cli.handle, expect_text: expect, ttl_seconds: ttl };
  await showClaim(cli, await cli.client.call(claimTask, { ...input, branch: findBranch(".") }));
}

async function showClaim(cli: Cli, task: TaskBrief): Promise<void> {
  cli.show(task, await describeClaim(cli, task));
}

export async function describeClaim(cli: Cli, task: TaskBrief): Promise<(string | false)[]> {
  if (task.warning) printAside(`warning: ${task.warning}`);
  const earlier = cli.workplace && (await findTaskWorktree(siteOf(cli), task, cli.handle));
  const needsSync = cli.workplace !== undefined && (await lacksEarlierWork(siteOf(cli), task));
  const steps = task.steps.filter(({ done }) => !done).map(({ uid }) => uid);
  return [
    ...describeBrief(task, cli.handle),
    earlier ? `  ${describeTaskWorktree(earlier)}` : false,
    earlier?.branch && earlier.branch !== findBranch(".")
      ? `To go on from it here: ${cli.command(`sync ${quote(earlier.branch)}`)}, and copy what is uncommitted`
      : false,
    needsSync && `To start from the latest work: ${cli.command("sync")}`,
    describeSome("You also hold", task.holding),
    `When it is done: ${cli.command(["plan task done", ...steps, task.uid].join(" "))}`,
  ];
}

async function explainNoneReady(cli: Cli): Promise<(string | false)[]> {
  const { room, handle } = cli;
  const ready = await cli.client.call(listReadyTasks, { room, handle, limit: 1 });
  return [
    ...describeNoneReady(ready, handle),
    ...describeWarnings(ready.warnings),
    ready.holding.length === 0 && `To wait for work: ${cli.command("inbox --wait 100")}`,
  ];
}

async function finish(cli: Cli, ids: string[], options: TaskOptions): Promise<void> {
  const { room, handle } = cli;
  skipBaseConflictNotice(cli);
  const chosen = await choose(cli, ids, true, options);
  const finished = [];
  for (const [index, { id, text, parent }] of chosen.entries()) {
    const isStep = chosen.some((other) => other.id === parent);
    const found = cli.workplace && (await findEvidence(siteOf(cli), { room, id }, handle));
    const task = await cli.client.call(toggleTask, {
      ...found?.evidence,
      room,
      id,
      handle,
      done: true,
      expect_text: text,
      note: isStep ? undefined : options.note,
      next: options.next && index === chosen.length - 1,
    });
    if (task.warning) printAside(`warning: ${task.warning}`);
    if (found?.warning && !isStep) printAside(`warning: ${found.warning}`);
    finished.push(task);
  }

  const taken = finished.at(-1)?.next;
  const gone = [...finished, taken].map((task) => task?.uid);
  const ready = finished.flatMap((task) => task.ready).filter(({ uid }) => !gone.includes(uid));
  const isUnlanded = finished.some(({ landed }) => landed === false);
  const lines = [...finished.map(describeTask), describeSome("Now ready", ready)];

  if (isUnlanded) lines.push(await adviseLanding(cli));
  if (taken) lines.push(...(await describeClaim(cli, taken)));
  else if (taken === null) lines.push(...(await explainNoneReady(cli)));
  else if (!isUnlanded && finished.length > 0) lines.push(cli.next("plan task next"));
  cli.show(finished, lines);
}

/** A landing that git would refuse costs the agent a call. */
async function adviseLanding(cli: Cli): Promise<string> {
  const view = cli.workplace && (await unlessGitFails(undefined, () => runForecast(siteOf(cli))));
  const conflict = view && (await takeBaseConflict(cli, view));
  if (!conflict) return `${cli.next("land")}, if you may merge`;

  const where = describeFiles(conflict.files, ownSideOf(view, conflict));
  return `Your branch conflicts with ${view.base} in ${where}. ${cli.next("sync")}, then land if you may merge`;
}

async function reopen(cli: Cli, ids: string[], options: TaskOptions): Promise<void> {
  const { room, handle } = cli;
  const reopened = [];
  for (const { id, text } of await choose(cli, ids, false, options)) {
    const input = { room, id, handle, done: false, expect_text: text };
    reopened.push(await cli.client.call(toggleTask, input));
  }
  cli.show(reopened, reopened.map(describeTask));
}

async function release(cli: Cli, id: string, { force, to, note }: TaskOptions): Promise<void> {
  const handle = force ? undefined : cli.handle;
  const task = await cli.client.call(releaseTask, { room: cli.room, id, handle, to, note });
  if (to === cli.handle && !cli.options.json) return claim(cli, task.uid, {});
  cli.show(task, `${to ? "Handed over" : "Released"} ${describeTask(task)}`);
}

/** Several ids are looked up first, so that a mistyped one does not leave half of them changed. */
async function choose(
  cli: Cli,
  ids: readonly string[],
  done: boolean,
  { expect }: TaskOptions,
): Promise<{ id: string; text?: string; parent?: string | null }[]> {
  if (ids.length === 1) return ids.map((id) => ({ id, text: expect }));
  if (expect !== undefined) throw new UsageError("--expect goes with exactly one id.");
  const listing = cli.command(done ? "plan tasks" : "plan tasks --all");
  if (ids.length === 0 && !(process.stdin.isTTY && process.stderr.isTTY)) {
    throw new UsageError(`Name the tasks by uid, such as t-9x7m2. See them with: ${listing}`);
  }

  if (ids.length > 0) {
    const found = [];
    for (const id of ids) found.push(await cli.client.call(getTask, { room: cli.room, id }));
    return found.map(({ uid, parent }) => ({ id: uid, parent }));
  }

  const { tasks } = await cli.client.call(getPlan, { room: cli.room });
  const candidates = tasks.filter((task) => isOpen(task) === done);
  if (candidates.length === 0) throw new CliError(`No task is ${done ? "open" : "done"}.`);
  const chosen = await chooseTasks(done ? "Which are done?" : "Which are open again?", candidates);
  return chosen.map(({ uid }) => ({ id: uid }));
}

/** Asks the person at the terminal. Ctrl-C chooses none. */
async function chooseTasks(message: string, tasks: readonly Task[]): Promise<Task[]> {
  const { default: checkbox } = await import("@inquirer/checkbox");
  const choices = tasks.map((task) => ({
    name: printable(oneLine(`${task.uid} ${task.title}`)),
    value: task,
  }));
  try {
    return await checkbox({ message, choices, pageSize: 15 }, { output: process.stderr });
  } catch (error) {
    if (error instanceof Error && error.name === "ExitPromptError") return [];
    throw error;
  }
}
