import os from "node:os";
import { worktreeOf } from "@/lib/git/find-workplace";
import type { Environment } from "@/lib/platform/config/paths";
import { handleOfToken } from "@/lib/platform/crypto/token-format";
import type { Door, Identity, Workplace } from "@/lib/platform/operations/caller";
import type { Adapter, Conversation } from "../adapters/adapter";
import { agentsMd, isUnmarkedAgent } from "../adapters/agents-md";
import { withProjectId } from "../state/project-id";
import { digest } from "../state/state-file";
import { clientsMarkedIn, findClient } from "./find-client";
import { type NameClues, nameAgent } from "./name-agent";
import { SYSTEM } from "./processes";
import { hasSubAgents } from "./sub-agents";

export interface NamedIdentity extends Identity {
  readonly handle: string;
  /** The name that an agent has when it is given none. What this machine keeps goes by it. */
  readonly ownName?: string;
  /** Notices are given once, so a sub-agent leaves them for its parent. */
  readonly takesNotices: boolean;
}

export interface IdentityClues {
  readonly door: Extract<Door, "cli" | "hook" | "mcp">;
  readonly env: Environment;
  readonly hallUrl: string;
  /** From `-H`. */
  readonly handle?: string;
  readonly folder?: string;
  readonly workplace?: Workplace;
  /** From a hook's input or an MCP call, which know better than the environment. */
  readonly client?: Adapter;
  readonly conversation?: Conversation;
}

const LOOPBACK_URL = /^https?:\/\/(127\.[\d.]+|localhost|\[::1\])(:|\/|$)/;

/** Who is calling. Hooks and MCP servers are only ever run for an agent; a command may be typed. */
export function identify(clues: IdentityClues): NamedIdentity {
  const { door, env } = clues;
  const given = clues.handle?.trim() || env.MYCELIUM_AGENT_HANDLE?.trim();
  const granted = handleOfToken(env.MYCELIUM_TOKEN);
  const isTyped = door === "cli" && !clues.client && clientsMarkedIn(env).length === 0;
  if (isTyped && !given) {
    if (!granted && isUnmarkedAgent(clues.workplace))
      return identify({ ...clues, client: agentsMd });
    return { door, handle: granted ?? userName(env), isPerson: true, takesNotices: true };
  }

  const host = os.hostname();
  const workplace = clues.workplace && withProjectId(env, clues.workplace);
  if (isTyped && given) {
    // Under a client that is not known, only its worktree tells one agent from another.
    const instance = workplace && digest([host, worktreeOf(workplace)]);
    return { door, handle: given, instance, workplace, host, takesNotices: true };
  }

  const nameClues = toNameClues(clues);
  const ownName = nameAgent(nameClues);
  const isSubAgent = nameClues.conversation?.isSubAgent ?? hasSubAgents(env, ownName);
  // A sub-agent that is given a name of its own has its own notices.
  const takesNotices = !isSubAgent || (door === "cli" && Boolean(clues.handle));
  const handle = given || granted || ownName;
  const instance = handle === ownName ? undefined : ownName;
  return { door, handle, ownName, instance, takesNotices, workplace, host };
}

export function toNameClues(clues: IdentityClues): NameClues {
  const { door, env, workplace, folder = process.cwd() } = clues;
  const client = clues.client ?? findClient(env, SYSTEM);
  return {
    env,
    processes: SYSTEM,
    host: os.hostname(),
    folder,
    worktree: workplace && worktreeOf(workplace),
    client,
    conversation: clues.conversation ?? client?.conversationIn?.(env),
    isIdStale: door === "mcp" && !clues.conversation,
    isHallShared: !LOOPBACK_URL.test(clues.hallUrl),
  };
}

function userName(env: Environment): string {
  try {
    return env.USER || env.USERNAME || os.userInfo().username;
  } catch {
    // A container may run as a user that has no entry in /etc/passwd.
    return "user";
  }
}
