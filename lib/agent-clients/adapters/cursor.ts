import { instructions } from "../connect/instructions";
import { hookCommand, mcpServer, shellCommand } from "../connect/launcher";
import type { Adapter, Hook } from "./adapter";
import { HOOK_TIMEOUT_S } from "./common-hooks";

export const cursor: Adapter = {
  name: "cursor",
  prefix: "cursor",
  signs: { commands: ["cursor", "cursor-agent"], paths: [".cursor"] },

  program: /(^|\/)cursor-agent($|\/)/,
  editor: /(^|\/)cursor$|\/Cursor\.app\/|\/\.cursor-server\//,
  markers: ["CURSOR_AGENT"],

  settings(launcher, { guard }) {
    const entry = (...flags: string[]): Hook["entry"] => ({
      command: hookCommand(launcher, "cursor", flags),
      timeout: HOOK_TIMEOUT_S,
    });
    const guarding = { event: "preToolUse", matcher: "Write|Delete", entry: entry("--guard") };
    return [
      {
        kind: "server",
        files: [".cursor/mcp.json"],
        at: ["mcpServers", "mycelium"],
        entry: { type: "stdio", ...mcpServer(launcher, "--dir", "${workspaceFolder}") },
      },
      {
        kind: "hooks",
        files: [".cursor/hooks.json"],
        hooks: [
          { event: "sessionStart", entry: entry() },
          ...(guard ? [guarding] : []),
          { event: "postToolUse", matcher: "Write|Delete|Shell", entry: entry() },
        ],
        isFlat: true,
        required: { version: 1 },
      },
      {
        kind: "file",
        files: [".cursor/rules/mycelium.mdc"],
        text: `---\nalwaysApply: true\n---\n\n${instructions(shellCommand(launcher))}\n`,
      },
    ];
  },
  offers: ["guard"],
  lastStep: "open this folder in Cursor, and turn on the mycelium server in its MCP settings",

  hooks: {
    moments: { sessionStart: "start", preToolUse: "before-tool", postToolUse: "after-tool" },
    tell: (_, text) => ({ additional_context: text }),
    refuse: (reason) => ({ permission: "deny", agent_message: reason }),
  },
};
