import type { Environment } from "@/lib/platform/config/paths";
import { digest, StateFile } from "../state/state-file";
import { clientMarkedIn, clientRunningAs } from "./agent-clients";
import type { ProcessInfo } from "./processes";

export interface NameClues {
  readonly env: Environment;
  /** The nearest first. */
  readonly ancestors: readonly ProcessInfo[];
  readonly worktree?: string;
  /** From a hook's input. */
  readonly conversation?: { readonly client: string; readonly id: string };
}

/** Programs that start a command and end with it. */
const GO_BETWEEN = /(^|\/)-?((ba|z|da|k|fi)?sh|env|timeout|xargs|npx|npm)( |$)/;

/**
 * An agent's shell commands, hooks and MCP server share little but their ancestor, the client's
 * process, so the name comes from that. Where a sandbox hides it, the conversation stands in.
 */
export function nameAgent({ env, ancestors, worktree = "", conversation }: NameClues): string {
  for (const ancestor of ancestors) {
    const client = clientRunningAs(ancestor);
    if (client) return nameFrom(client.name, client.isEditor ? [worktree] : traitsOf(ancestor));
  }

  const marked = clientMarkedIn(env);
  const prefix = marked?.name ?? conversation?.client ?? "agent";
  const id = marked ? env[marked.conversationVariable ?? ""] : conversation?.id;
  if (id) return conversationName(env, id).read().name ?? nameFrom(prefix, [id]);

  const starter = ancestors.find(({ command }) => !GO_BETWEEN.test(command[1] ?? ""));
  return nameFrom(prefix, starter ? traitsOf(starter) : [worktree]);
}

/** Hooks run outside the sandbox, and leave the agent's name here for its commands inside. */
export function conversationName(env: Environment, id: string): StateFile<{ name: string }> {
  return new StateFile(env, "names", [id]);
}

function traitsOf({ pid, startedAt }: ProcessInfo): (string | number)[] {
  return [pid, startedAt];
}

function nameFrom(prefix: string, traits: readonly (string | number)[]): string {
  return `${prefix}-${digest(traits).slice(-4)}`;
}
