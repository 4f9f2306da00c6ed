import { hookCommand, type Launcher } from "../connect/launcher";
import type { Choices, ClientName, Hook, HookFormat } from "./adapter";

export const HOOK_TIMEOUT_S = 10;

/** Claude Code's input and output, which Codex shares and our opencode plugin speaks. */
export const COMMON_FORMAT: HookFormat = {
  moments: {
    SessionStart: "start",
    UserPromptSubmit: "prompt",
    PreToolUse: "before-tool",
    PostToolUse: "after-tool",
    PostToolUseFailure: "failed-tool",
    SubagentStart: "sub-agent-start",
    SubagentStop: "sub-agent-end",
    Stop: "idle",
    SessionEnd: "end",
  },
  tell: (hookEventName, additionalContext) => ({
    hookSpecificOutput: { hookEventName, additionalContext },
  }),
  // Not "ask", which `codex exec` takes for a yes.
  refuse: (permissionDecisionReason) => ({
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: "deny",
      permissionDecisionReason,
    },
  }),
};

/** Makes the entries of one client's hooks. */
export function entryMaker(
  launcher: Launcher,
  client: ClientName,
  timeout: number,
): (...flags: string[]) => Hook["entry"] {
  return (...flags) => ({
    type: "command",
    command: hookCommand(launcher, client, flags),
    timeout,
  });
}

export function waiterFlags({ work }: Choices): string[] {
  return work ? ["--wake", "--work"] : ["--wake"];
}
