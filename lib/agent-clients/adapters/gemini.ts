import { ALLOWED_COMMANDS } from "../connect/allowed-commands";
import { type Launcher, mcpServer, shellCommand } from "../connect/launcher";
import type { Adapter, Choices, Hook } from "./adapter";
import { COMMON_FORMAT, entryMaker, HOOK_TIMEOUT_S } from "./common-hooks";

const files = [".gemini/settings.json"];
const SERVER_ENTRY = ["mcpServers", "mycelium"];
const EDIT_TOOLS = "write_file|replace";
const DELEGATING_TOOL = "invoke_agent";

export const gemini: Adapter = {
  name: "gemini",
  prefix: "gemini",
  signs: { commands: ["gemini"], paths: [".gemini", "GEMINI.md"] },

  program: /(^|\/)gemini(\.js)?$/,
  markers: ["GEMINI_CLI"],

  settings: (launcher, choices) => [
    { kind: "server", files, at: SERVER_ENTRY, entry: mcpServer(launcher) },
    { kind: "hooks", files, hooks: hooks(launcher, choices) },
    {
      kind: "values",
      choice: "allow",
      files,
      at: ["tools", "allowed"],
      values: ALLOWED_COMMANDS.map(
        (words) => `run_shell_command(${shellCommand(launcher)} ${words})`,
      ),
    },
    { kind: "values", choice: "allow", files, at: SERVER_ENTRY, values: { trust: true } },
    { kind: "instructions", files: ["GEMINI.md"], usual: "GEMINI.md" },
  ],
  offers: ["allow", "guard"],
  lastStep: "start Gemini CLI here, and trust the folder when it asks",

  hooks: {
    moments: {
      SessionStart: "start",
      BeforeAgent: "prompt",
      BeforeTool: "before-tool",
      AfterTool: "after-tool",
      PreCompress: "compaction",
      SessionEnd: "end",
    },
    delegatingTool: DELEGATING_TOOL,
    isDeafAfterClear: true,
    tell: COMMON_FORMAT.tell,
    refuse: (reason) => ({ decision: "deny", reason }),
  },
};

function hooks(launcher: Launcher, { guard }: Choices): Hook[] {
  const entry = entryMaker(launcher, "gemini", HOOK_TIMEOUT_S * 1000);
  return [
    { event: "SessionStart", entry: entry() },
    // "auto" fires before every request, whether or not anything is then compacted.
    { event: "PreCompress", matcher: "manual", entry: entry() },
    { event: "BeforeAgent", entry: entry() },
    ...(guard ? [{ event: "BeforeTool", matcher: EDIT_TOOLS, entry: entry("--guard") }] : []),
    { event: "BeforeTool", matcher: DELEGATING_TOOL, entry: entry() },
    {
      event: "AfterTool",
      matcher: `${EDIT_TOOLS}|run_shell_command|${DELEGATING_TOOL}`,
      entry: entry(),
    },
    { event: "SessionEnd", entry: entry() },
  ];
}
