import { existsSync } from "node:fs";
import path from "node:path";
import { Argument, type Command } from "commander";
import { structuredPatch } from "diff";
import { ADAPTERS, CLIENT_NAMES } from "@/lib/agent-clients/adapters";
import { type Adapter, CHOICES, type Choices } from "@/lib/agent-clients/adapters/adapter";
import type { FileChange } from "@/lib/agent-clients/connect/draft";
import { findOnPath } from "@/lib/agent-clients/connect/launcher";
import { connectionOf, findProject, Plan } from "@/lib/agent-clients/connect/plan-changes";
import type { Project } from "@/lib/agent-clients/connect/plan-changes";
import { UsageError } from "@/lib/agent-clients/errors";
import { keepProjectHall } from "@/lib/agent-clients/reach/project-hall";
import { count } from "@/lib/platform/text/format";
import { listOf } from "@/lib/platform/text/list-of";
import { action, type Cli } from "../cli";
import { bindRoom, unbindRoom } from "../server/bind-room";

interface ConnectOptions extends Partial<Choices> {
  readonly remove?: boolean;
  readonly worktrees?: boolean;
}

export function addTo(program: Command): void {
  program
    .command("connect")
    .description("give this project's agents the Hall's tools, hooks and working instructions")
    .addArgument(
      new Argument("[client...]", "else those that are found here").choices(CLIENT_NAMES),
    )
    .option("--wake", "wake an idle agent when something needs it; this spends tokens")
    .option("--work", "also wake one idle agent for each task that is ready")
    .option("--guard", "refuse, once, an edit of a file that another agent is changing")
    .option("--allow", "let agents use the Hall's tools and coordinating commands unasked")
    .option("--no-wake", "turn that off again; a choice stays until then")
    .option("--no-work", "likewise")
    .option("--no-guard", "likewise")
    .option("--no-allow", "likewise")
    .option("--worktrees", "in every worktree of the project, not only this one")
    .option("--remove", "undo it")
    .action(action(run));
}

function run(cli: Cli, names: string[], options: ConnectOptions): Promise<void> {
  const project = findProject(cli.env);
  const named = ADAPTERS.filter(({ name }) => names.includes(name));
  const worktrees = options.worktrees ? project.worktrees : [project.here];
  if (options.remove) return disconnect(cli, project, worktrees, named);
  return connect(cli, project, worktrees, named.length > 0 ? named : findClients(project), options);
}

/** Those that are installed, or that this project has settings for. */
function findClients(project: Project): Adapter[] {
  const plan = new Plan(project);
  const found = ADAPTERS.filter(
    (client) =>
      client.signs.commands.some((command) => findOnPath(project.env, command)) ||
      client.signs.paths.some((sign) => existsSync(path.join(project.here, sign))) ||
      plan.isConnectedAnywhere(client, [project.here]),
  );
  if (found.length > 0) return found;
  throw new UsageError(
    `No coding client was found on the PATH or in this project. Name one: ${CLIENT_NAMES.join(", ")}.`,
  );
}

async function connect(
  cli: Cli,
  project: Project,
  worktrees: readonly string[],
  clients: readonly Adapter[],
  options: ConnectOptions,
): Promise<void> {
  const { here, launcher } = project;
  const given = CHOICES.flatMap((choice) => (choice in options ? [[choice, options[choice]]] : []));
  const plan = new Plan(project);
  const chosen = clients.map((client) => {
    const choices = plan.connect(here, client, Object.fromEntries(given));
    for (const other of worktrees.slice(1)) plan.connect(other, client, choices);
    return { client, choices };
  });

  const { room, lines: aboutRoom } = await bindRoom(cli);
  const { changes } = plan.draft;
  await plan.draft.save();
  if (cli.workplace) keepProjectHall(here, launcher.env);

  const names = clients.map(({ name }) => name);
  const left = project.worktrees.filter((one) =>
    clients.some((client) => connectionOf(project, one, client) !== "connected"),
  );
  const hasAddress = Object.keys(launcher.env).length > 0;
  const isWakeOff = chosen.some(({ client, choices }) => client.waking && !choices.wake);
  const changed = changes.map(({ file }) => file);
  const choices = Object.fromEntries(chosen.map((one) => [one.client.name, one.choices]));
  cli.show({ client: names[0], clients: names, choices, room, changed, unconnected: left }, [
    ...changes.flatMap((change) => showChange(change, here)),
    ...aboutRoom,
    ...chosen.flatMap(({ client, choices }) => {
      const made = CHOICES.filter((choice) => choices[choice]).map((choice) => ` --${choice}`);
      const unmet = CHOICES.filter((choice) => options[choice] && !client.offers.includes(choice));
      return [
        `${client.name} is ${changes.length > 0 ? "now" : "already"} connected` +
          `${made.length > 0 ? ` with${made.join("")}` : ""}, in the room ${room}.`,
        ...unmet.map((choice) => `It offers no way to do --${choice}, which was left out.`),
      ];
    }),
    left.length > 0 &&
      `Not yet in ${count(left.length, "other worktree")}: commit these files and merge, or add --worktrees.`,
    changes.length > 0 &&
      (launcher.command !== "mycelium" || hasAddress) &&
      "The files name paths on this machine, so anyone on another must run connect again.",
    hasAddress &&
      !cli.workplace &&
      `Outside git, start the client with ${listOf(Object.keys(launcher.env))} set, for its shell.`,
    cli.env.MYCELIUM_TOKEN
      ? "Your token is not in these files. Set MYCELIUM_TOKEN wherever you start the client."
      : null,
    isWakeOff &&
      options.wake === undefined &&
      "Recommended: add --wake, or an idle agent hears of nothing until you prompt it.",
    ...clients.map(({ lastStep }) => `Next: ${lastStep}.`),
  ]);
}

async function disconnect(
  cli: Cli,
  project: Project,
  worktrees: readonly string[],
  named: readonly Adapter[],
): Promise<void> {
  const plan = new Plan(project);
  const connected = ADAPTERS.filter((client) => plan.isConnectedAnywhere(client, worktrees));
  const clients = named.length > 0 ? named : connected;
  for (const worktree of worktrees) for (const client of clients) plan.disconnect(worktree, client);
  const { changes } = plan.draft;
  await plan.draft.save();

  if (!ADAPTERS.some((client) => plan.isConnectedAnywhere(client))) {
    unbindRoom(cli);
    if (cli.workplace) keepProjectHall(project.here, {});
  }

  const names = clients.map(({ name }) => name);
  const [subject, isOne] = [listOf(names), names.length === 1];
  cli.show({ client: names[0], clients: names, changed: changes.map(({ file }) => file) }, [
    ...changes.flatMap((change) => showChange(change, project.here)),
    changes.length > 0
      ? `${subject} ${isOne ? "is" : "are"} disconnected. The room and its notes are kept.`
      : `${isOne ? `${subject} was not` : "No client was"} connected here.`,
  ]);
}

/** A new file is all ours, and other worktrees get the same lines, so neither is spelt out. */
function showChange({ worktree, file, before, after }: FileChange, here: string): string[] {
  if (after === undefined) return [`Removed ${file}`];
  if (before === undefined) return [`Created ${file}`];
  if (worktree !== here) return [`Changed ${file}`];
  const { hunks } = structuredPatch(file, file, before, after, "", "", { context: 0 });
  const lines = hunks.flatMap((hunk) => hunk.lines).filter((line) => !line.startsWith("\\"));
  return [`Changed ${file}`, ...lines.map((line) => `  ${line}`)];
}
