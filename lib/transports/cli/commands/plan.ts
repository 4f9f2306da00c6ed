import type { Command } from "commander";
import { deleteMemory, getMemory, writeMemories } from "@/lib/modules/memory/contract";
import {
  getPlan,
  isOpen,
  listReadyTasks,
  planKey,
  setPlanTitle,
} from "@/lib/modules/plan/contract";
import { columns, quote } from "@/lib/platform/text/format";
import { action, type Cli } from "../cli";
import { textOrInput } from "../input/read-text";
import {
  describeNoneReady,
  describeTask,
  describeWarnings,
  titleChip,
} from "../views/describe-plan";
import { addImportCommand } from "./plan-import";
import { addTaskCommands } from "./plan-task";

export function addTo(program: Command): void {
  const plan = program.command("plan").description("the room's title, plan files and tasks");
  plan.command("title [text]").description("read or set the title").action(action(title));
  plan.command("ls").alias("list").description("list the plan files").action(action(list));
  plan.command("show <slug>").description("print a plan file").action(action(show));
  plan
    .command("set <slug> [markdown]")
    .description("write a plan file; \\n in the argument is a new line; without it, standard input")
    .action(action(set));
  plan.command("rm <slug>").description("delete a plan file").action(action(remove));
  plan
    .command("tasks")
    .description("list the open tasks, by file")
    .option("-a, --all", "include those that are done")
    .option("--ready", "only what you could take now, in the order that next gives it")
    .action(action(tasks));
  addTaskCommands(plan);
  addImportCommand(plan);
}

async function title(cli: Cli, text: string | undefined): Promise<void> {
  const { room, handle } = cli;
  const { title } =
    text === undefined
      ? await cli.client.call(getPlan, { room })
      : await cli.client.call(setPlanTitle, { room, text, handle });
  cli.show({ title }, title ?? `No title yet. ${cli.next("plan title TEXT")}`);
}

async function list(cli: Cli): Promise<void> {
  const plan = await cli.client.call(getPlan, { room: cli.room });
  const rows = plan.files.map(({ slug, title, tasks }) => [
    slug,
    `${tasks.filter((task) => task.done).length}/${tasks.length} done`,
    title === slug ? "" : title,
  ]);
  cli.show(plan, [
    titleChip(plan),
    ...columns(rows),
    ...describeWarnings(plan.warnings),
    rows.length === 0 && `No plan files. ${cli.next("plan task add TEXT")}`,
  ]);
}

async function show(cli: Cli, slug: string): Promise<void> {
  const memory = await cli.client.call(getMemory, { room: cli.room, key: keyOf(slug) });
  cli.show(memory, memory.content_text);
}

async function set(cli: Cli, slug: string, markdown: string | undefined): Promise<void> {
  const { room } = cli;
  const value = await textOrInput(markdown && readNewLines(markdown), "plan's text");
  const items = [{ key: keyOf(slug), value, created_by: cli.handle }];
  const [memory] = await cli.client.call(writeMemories, { room, items });
  cli.show(memory, [`Saved ${keyOf(slug)}.`, cli.next("plan tasks")]);
}

async function remove(cli: Cli, slug: string): Promise<void> {
  const key = keyOf(slug);
  await cli.client.call(deleteMemory, { room: cli.room, key, handle: cli.handle });
  cli.show({ deleted: key }, `Deleted ${key}.`);
}

async function tasks(cli: Cli, { all, ready }: { all?: boolean; ready?: boolean }): Promise<void> {
  if (ready) return readyTasks(cli);
  const { files, ...plan } = await cli.client.call(getPlan, { room: cli.room });
  const listed = plan.tasks.filter((task) => all || isOpen(task));
  const groups = files.flatMap(({ slug }) => {
    const own = listed.filter((task) => task.slug === slug);
    const lines = own.map((task) => `${task.parent ? "    " : "  "}${describeTask(task)}`);
    return own.length > 0 ? [quote(slug), ...lines] : [];
  });
  const next = plan.open_count > 0 ? "plan task next" : "plan task add TEXT";
  cli.show({ ...plan, tasks: listed }, [
    titleChip(plan),
    ...groups,
    ...describeWarnings(plan.warnings),
    `${plan.open_count} open, ${plan.done_count} done. ${cli.next(next)}`,
  ]);
}

async function readyTasks(cli: Cli): Promise<void> {
  const { room, identity } = cli;
  // A person asks what anyone could take.
  const handle = identity.isPerson ? undefined : cli.handle;
  const ready = await cli.client.call(listReadyTasks, { room, handle, limit: 1000 });
  cli.show({ room, ...ready }, [
    ...ready.tasks.map(describeTask),
    ...(ready.total > 0
      ? [`${ready.total} ready. ${cli.next("plan task next")}`]
      : describeNoneReady(ready, handle ?? "anyone")),
    ...describeWarnings(ready.warnings),
  ]);
}

/** A session's outcome names its file as `plan/tasks.md`, so that spelling is taken too. */
function keyOf(slug: string): string {
  return planKey(slug.replace(/^plan\//, "").replace(/\.md$/i, ""));
}

/** `\\n` keeps a backslash and an n. */
function readNewLines(text: string): string {
  return text.replace(/\\(\\?)n/g, (_, escaped: string) => (escaped ? "\\n" : "\n"));
}
