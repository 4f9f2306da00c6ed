import type { Environment } from "@/lib/platform/config/paths";
import type { Adapter, Conversation } from "../adapters/adapter";
import { digest, StateFile } from "../state/state-file";
import { clientsMarkedIn, findClientProcess, findTerminals, isEditor } from "./find-client";
import type { Processes, ProcessId } from "./processes";

export interface NameClues {
  readonly env: Environment;
  readonly processes: Processes;
  readonly host: string;
  readonly folder: string;
  readonly worktree?: string;
  readonly client?: Adapter;
  readonly conversation?: Conversation;
  /** An MCP server keeps the id that it was started with, while its client moves on to others. */
  readonly isIdStale?: boolean;
  /** The Hall is on another machine, so others that this one cannot ask are naming agents too. */
  readonly isHallShared?: boolean;
}

/** Where an agent was last started. */
export interface Whereabouts {
  readonly conversationId: string;
  readonly terminal?: ProcessId;
}

type Key = readonly (string | number)[];

/** Programs that start a command and end with it. */
const GO_BETWEEN = /(^|\/)-?((ba|z|da|k|fi)?sh|env|timeout|xargs|npx|npm)( |$)/;

const SHORTEST = 6;
const SHORTEST_IF_SHARED = 12;

/**
 * The name that an agent's shell commands, hooks and MCP server all arrive at. It comes from the
 * conversation, which survives a resume and is known inside a sandbox. Where a client tells that to
 * its hooks alone, it comes from the client's process, in which the first hook left the name.
 */
export function nameAgent(clues: NameClues): string {
  const { env, client, conversation, processes, host, worktree = "" } = clues;
  const id = conversation?.id;
  const settled = id && !clues.isIdStale && conversationName(env, id).read().name;
  if (settled) return settled;

  const hasIdEverywhere = id !== undefined && client !== undefined && tellsShell(client, env);
  if (hasIdEverywhere && !clues.isIdStale) return reserveName(clues, [id]);

  const running = client && findClientProcess(client, processes);
  const isKnownByWorktree = running ? isEditor(client, running) : client?.isKnownByWorktree;
  if (isKnownByWorktree) return reserveName(clues, [host, worktree]);

  const starter = processes.ancestors().find(({ args }) => !GO_BETWEEN.test(args[0] ?? ""));
  if (running && (!hasIdEverywhere || running.pid === starter?.pid)) {
    const { name } = occupantOf(env, running).read();
    if (name) return name;
    if (!hasIdEverywhere) return reserveName(clues, [host, running.pid, running.startedAt]);
  }
  if (id) return nameConversation(clues, id);
  return reserveName(clues, starter ? [host, starter.pid, starter.startedAt] : [host, worktree]);
}

/** An older version of a client may mark its agent's shell without giving it the id. */
function tellsShell(client: Adapter, env: Environment): boolean {
  if (!client.conversationIn) return false;
  return client.conversationIn(env) !== undefined || !clientsMarkedIn(env).includes(client);
}

/** Settles the name when a conversation starts, is resumed or is cleared. */
export async function startConversation(
  clues: NameClues & { readonly client: Adapter },
  id: string,
  source: string | undefined,
): Promise<void> {
  const { env, client, processes } = clues;
  const running = findClientProcess(client, processes);
  // An editor's shells and MCP server could not learn a name that was settled here.
  if (running && isEditor(client, running)) return;

  const terminal = findOwnTerminal(clues, id, source);
  const earlier = terminal ? occupantOf(env, terminal).read() : {};
  const known = conversationName(env, id).read().name;
  let name = known ?? ((source === "clear" && earlier.name) || nameConversation(clues, id));

  // A conversation that was cleared has passed its name on, and that agent may still be running.
  const holder = whereaboutsOf(env, name).read();
  const isElsewhere = terminal && holder.terminal && holder.terminal.pid !== terminal.pid;
  if (holder.conversationId !== id && isElsewhere && processes.isAlive(holder.terminal)) {
    name = reserveName(clues, [id, terminal.pid, terminal.startedAt]);
  }

  if (name !== known) await conversationName(env, id).write({ name });
  const ids = terminal && { pid: terminal.pid, startedAt: terminal.startedAt };
  await whereaboutsOf(env, name).write({ conversationId: id, terminal: ids });
  if (terminal) await occupantOf(env, terminal).write({ name });
}

/** The agent that runs in one of a client's processes now. */
export function occupantOf(
  env: Environment,
  { pid, startedAt }: ProcessId,
): StateFile<{ name: string }> {
  return new StateFile(env, "occupants", [pid, startedAt]);
}

export function whereaboutsOf(env: Environment, name: string): StateFile<Whereabouts> {
  return new StateFile(env, "whereabouts", [name]);
}

/**
 * A daemon does not say which terminal asked. Of several in one folder it is the one that is new,
 * or after `/clear` the one in which the prompt was just typed.
 */
function findOwnTerminal(
  clues: NameClues & { readonly client: Adapter },
  id: string,
  source: string | undefined,
): ProcessId | undefined {
  const { env, client, folder, processes } = clues;
  const all = findTerminals(client, folder, processes);
  if (all.length <= 1) return all[0];

  const occupants = all.map((one) => occupantOf(env, one).read().name);
  const own = conversationName(env, id).read().name;
  const wanted = own !== undefined && occupants.includes(own) ? own : undefined;
  const [only, ...others] = all.filter((one, index) =>
    source === "clear" ? processes.wasTypedIn(one) : occupants[index] === wanted,
  );
  return others.length === 0 ? only : undefined;
}

function conversationName(env: Environment, id: string): StateFile<{ name: string }> {
  return new StateFile(env, "conversations", [id]);
}

function nameConversation(clues: NameClues, id: string): string {
  return conversationName(clues.env, id).read().name ?? reserveName(clues, [id]);
}

/** The shortest name from this key that no other agent has ever had. */
function reserveName({ env, client, isHallShared }: NameClues, key: Key): string {
  const owner = digest(key);
  for (let length = isHallShared ? SHORTEST_IF_SHARED : SHORTEST; ; length += 2) {
    const name = `${client?.prefix ?? "agent"}-${owner.slice(-length)}`;
    const reservation = new StateFile<{ owner: string }>(env, "reserved-names", [name]);
    try {
      if (!reservation.read().owner) reservation.create({ owner });
    } catch {
      // A sandbox may only read. The agent's hooks and MCP server, outside it, reserve the same name.
    }
    if ((reservation.read().owner ?? owner) === owner || length >= owner.length) return name;
  }
}
