import { realpathSync } from "node:fs";
import { Argument, type Command } from "commander";
import { structuredPatch } from "diff";
import { CLIENT_NAMES, type ClientName, CONNECTORS } from "@/lib/agent-clients/connect/connectors";
import { findLauncher } from "@/lib/agent-clients/connect/launcher";
import {
  applyChange,
  connectedClients,
  connectionOf,
  type FileChange,
  listWorktrees,
  planChanges,
} from "@/lib/agent-clients/connect/plan-changes";
import { UsageError } from "@/lib/agent-clients/errors";
import { roomBinding } from "@/lib/agent-clients/state/room-binding";
import { worktreeOf } from "@/lib/git/find-workplace";
import { placeName } from "@/lib/modules/presence/contract";
import { createRoom, isRoomName } from "@/lib/modules/rooms/contract";
import { count } from "@/lib/platform/text/format";
import { ApiError, UnreachableError } from "@/lib/transports/client/client";
import { action, type Cli } from "../cli";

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

/** The room that is asked for, else the project's own, else one named after the project. */
function chooseRoom(cli: Cli, project: string): string {
  const bound = roomBinding(cli.env, cli.workplace?.root).read().room;
  const fromFolder = placeName(project).replace(/^\.+|[^\p{L}\p{M}\p{N}._-]+/gu, "-");
  const room = cli.options.room ?? (cli.env.MYCELIUM_ROOM || bound || fromFolder);
  if (isRoomName(room)) return room;
  throw new UsageError(`"${room}" cannot name a room. Give -r letters, digits, ".", "_" and "-".`);
}

/** Resolves to what it did, or could not do, in lines. */
async function bindRoom(cli: Cli, room: string): Promise<string[]> {
  const lines = await ensureRoom(cli, room);
  const binding = roomBinding(cli.env, cli.workplace?.root);
  if (binding.read().room !== room) await binding.write({ room, madeBy: "connect" });
  return lines;
}

function unbindRoom(cli: Cli): void {
  const binding = roomBinding(cli.env, cli.workplace?.root);
  if (binding.read().madeBy === "connect") binding.remove();
}

async function ensureRoom(cli: Cli, room: string): Promise<string[]> {
  try {
    await cli.client.call(createRoom, { name: room });
    return [`Created the room ${room}.`];
  } catch (error) {
    if (error instanceof ApiError && error.code === "room_exists") return [];
    if (!(error instanceof UnreachableError)) throw error;
    return [
      `${error.message} Run: mycelium up, and if the room is new: mycelium room create ${room}`,
    ];
  }
}
