import { instructions } from "./instructions";
import { hookEntries, mcpEntry } from "./json-settings";
import { type Launcher, mcpServer, shellCommand } from "./launcher";
import { markdownBlock, tomlBlock, wholeFile } from "./marked-block";
import type { SettingFile } from "./plan-changes";

export const CLIENT_NAMES = ["claude-code", "codex", "cursor"] as const;

export type ClientName = (typeof CLIENT_NAMES)[number];

interface Connector {
  /** Nothing in them names a worktree, so one commit connects all. The MCP server's comes first. */
  readonly files: (launcher: Launcher) => SettingFile[];
  /** What the client will ask of its user, which is not ours to answer for them. */
  readonly lastStep: string;
}

const HOOK_TIMEOUT_S = 5;
const PASSED_ON = ["MYCELIUM_AGENT_HANDLE", "MYCELIUM_ROOM", "MYCELIUM_TOKEN"];

export const CONNECTORS: Readonly<Record<ClientName, Connector>> = {
  "claude-code": {
    files: (launcher) => [
      mcpEntry(".mcp.json", { type: "stdio", ...mcpServer(launcher) }),
      groupedHooks(".claude/settings.json", "Edit|MultiEdit|Write|NotebookEdit", launcher),
      markdownBlock("CLAUDE.md", instructions(shellCommand(launcher))),
    ],
    lastStep: "start Claude Code here, and approve the mycelium server when it asks",
  },
  codex: {
    files: (launcher) => [
      tomlBlock(".codex/config.toml", {
        // Codex hands an MCP server only the variables that are named.
        mcp_servers: { mycelium: { ...mcpServer(launcher), env_vars: PASSED_ON } },
      }),
      groupedHooks(".codex/hooks.json", "apply_patch", launcher),
      markdownBlock("AGENTS.md", instructions(shellCommand(launcher))),
    ],
    lastStep: "start Codex here, trust the project, and approve the hooks if it asks",
  },
  cursor: {
    files: (launcher) => [
      mcpEntry(".cursor/mcp.json", {
        type: "stdio",
        ...mcpServer(launcher, "--dir", "${workspaceFolder}"),
      }),
      // Before an edit, a Cursor hook can reach the agent only by refusing it.
      hookEntries(
        ".cursor/hooks.json",
        { postToolUse: { ...hookCommand(launcher), matcher: "Write|Delete" } },
        { version: 1 },
      ),
      wholeFile(
        ".cursor/rules/mycelium.mdc",
        `---\nalwaysApply: true\n---\n\n${instructions(shellCommand(launcher))}\n`,
      ),
    ],
    lastStep: "open this folder in Cursor, and turn on the mycelium server in its MCP settings",
  },
};

/** The format that Claude Code and Codex share. */
function groupedHooks(path: string, editTools: string, launcher: Launcher): SettingFile {
  const hooks = [{ type: "command", ...hookCommand(launcher) }];
  return hookEntries(path, { SessionStart: { hooks }, PreToolUse: { matcher: editTools, hooks } });
}

function hookCommand(launcher: Launcher): { command: string; timeout: number } {
  return { command: `${shellCommand(launcher)} hook`, timeout: HOOK_TIMEOUT_S };
}
