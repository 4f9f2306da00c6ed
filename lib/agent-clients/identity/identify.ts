import os from "node:os";
import { worktreeOf } from "@/lib/git/find-workplace";
import type { Environment } from "@/lib/platform/config/paths";
import { handleOfToken } from "@/lib/platform/crypto/token-format";
import type { Door, Identity, Workplace } from "@/lib/platform/operations/caller";
import { withProjectId } from "../state/project-id";
import { clientMarkedIn } from "./agent-clients";
import { nameAgent, type NameClues } from "./name-agent";
import { findAncestors } from "./processes";

export type NamedIdentity = Identity & { readonly handle: string };

export interface IdentityClues {
  readonly door: Extract<Door, "cli" | "hook" | "mcp">;
  readonly env: Environment;
  /** From `-H`. */
  readonly handle?: string;
  readonly workplace?: Workplace;
  readonly conversation?: NameClues["conversation"];
}

/** Who is calling. Hooks and MCP servers are only ever run for an agent; a command may be typed. */
export function identify(clues: IdentityClues): NamedIdentity {
  const { door, env, workplace, conversation } = clues;
  const given = clues.handle?.trim() || env.MYCELIUM_AGENT_HANDLE?.trim();
  const granted = handleOfToken(env.MYCELIUM_TOKEN);
  if (!given && door === "cli" && !clientMarkedIn(env)) {
    return { door, handle: granted ?? userName(env), isPerson: true };
  }
  const worktree = workplace && worktreeOf(workplace);
  const handle =
    given || granted || nameAgent({ env, ancestors: findAncestors(), worktree, conversation });
  return {
    door,
    handle,
    workplace: workplace && withProjectId(env, workplace),
    host: os.hostname(),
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
