import { realpathSync } from "node:fs";
import { Argument, type Command } from "commander";
import { structuredPatch } from "diff";
import { action, type Cli } from "../cli";
import { bindRoom, chooseRoom, unbindRoom } from "../connect/bind-room";
import { CLIENT_NAMES, type ClientName, CONNECTORS } from "../connect/connectors";
import { connectedClients, connectionOf, listWorktrees } from "../connect/find-connections";
import { findLauncher } from "../connect/launcher";
import { applyChange, type FileChange, planChanges } from "../connect/plan-changes";
import { worktreeOf } from "../identity/find-workplace";
import { count } from "../terminal/format";

interface ConnectOptions {
  readonly remove?: boolean;
  readonly worktrees?: boolean;
}

export function addTo(program: Command): void {
  program
    .command("connect")
    .description("give this project's agents the MCP server, edit hooks and working instructions")
    .addArgument(new Argument("<client>", "the agent client").choices(CLIENT_NAMES))
    .option("--worktrees", "in every worktree of the project, not only this one")
    .option("--remove", "undo it")
    .action(action(run));
}

function run(cli: Cli, client: ClientName, options: ConnectOptions): Promise<void> | void {
  const here = cli.workplace ? worktreeOf(cli.workplace) : realpathSync(".");
  const worktrees = [...new Set([here, ...listWorktrees(here)])];
  const files = CONNECTORS[client].files(findLauncher(cli.env));
  const changes = (options.worktrees ? worktrees : [here]).flatMap((worktree) =>
    planChanges(worktree, files, options.remove ? "remove" : "add"),
  );
  const job = { client, here, worktrees, changes };
  return options.remove ? disconnect(cli, job) : connect(cli, job);
}

interface Job {
  readonly client: ClientName;
  readonly here: string;
  readonly worktrees: readonly string[];
  readonly changes: readonly FileChange[];
}

async function connect(cli: Cli, { client, here, worktrees, changes }: Job): Promise<void> {
  const room = chooseRoom(cli, cli.workplace?.root ?? here);
  const aboutRoom = await bindRoom(cli, room);
  for (const change of changes) await applyChange(change);

  const launcher = findLauncher(cli.env);
  const left = worktrees.filter((one) => connectionOf(one, client, launcher) !== "connected");
  const isPortable = launcher.command === "mycelium" && Object.keys(launcher.env).length === 0;
  cli.show({ client, room, changed: changes.map(({ file }) => file), unconnected: left }, [
    ...changes.flatMap((change) => showChange(change, here)),
    ...aboutRoom,
    `${client} is ${changes.length > 0 ? "now" : "already"} connected, in the room ${room}.`,
    left.length > 0 &&
      `Not yet in ${count(left.length, "other worktree")}: commit these files and merge, or add --worktrees.`,
    changes.length > 0 &&
      !isPortable &&
      "The files name paths on this machine, so anyone on another must run connect again.",
    cli.env.MYCELIUM_TOKEN
      ? "Your token is not in these files. Set MYCELIUM_TOKEN wherever you start the client."
      : null,
    `Next: ${CONNECTORS[client].lastStep}.`,
  ]);
}

async function disconnect(cli: Cli, { client, here, worktrees, changes }: Job): Promise<void> {
  for (const change of changes) await applyChange(change);
  const launcher = findLauncher(cli.env);
  if (worktrees.every((one) => connectedClients(one, launcher).length === 0)) unbindRoom(cli);

  cli.show({ client, changed: changes.map(({ file }) => file) }, [
    ...changes.flatMap((change) => showChange(change, here)),
    changes.length > 0
      ? `${client} is disconnected. The room and its notes are kept.`
      : `${client} was not connected here.`,
  ]);
}

/** Other worktrees get the same lines, so only this one's are spelt out. */
function showChange({ worktree, file, before, after }: FileChange, here: string): string[] {
  if (!after) return [`Removed ${file}`];
  const heading = `${before ? "Changed" : "Created"} ${file}`;
  if (worktree !== here) return [heading];

  const { hunks } = structuredPatch(file, file, before, after, "", "", { context: 0 });
  const lines = hunks.flatMap((hunk) => hunk.lines).filter((line) => !line.startsWith("\\"));
  return [heading, ...lines.map((line) => `  ${line}`)];
}
