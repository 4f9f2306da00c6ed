import { ALLOWED_COMMANDS } from "../connect/allowed-commands";
import { type Launcher, mcpServer, shellCommand } from "../connect/launcher";
import type { Adapter, Choices, Hook } from "./adapter";
import { COMMON_FORMAT, entryMaker, HOOK_TIMEOUT_S, waiterFlags } from "./common-hooks";

const EDIT_TOOLS = "Edit|MultiEdit|Write|NotebookEdit";

/** The client ends a waiter after this long. */
const WAITER_TIMEOUT_S = 7 * 24 * 3600;

export const claudeCode: Adapter = {
  name: "claude-code",
  prefix: "claude",
  signs: { commands: ["claude"], paths: [".claude", "CLAUDE.md"] },

  program: /(^|\/)claude(\.exe)?$|\/claude\/versions\/|\/claude-code\/cli\.m?js$/,
  markers: ["CLAUDECODE", "CLAUDE_CODE_SESSION_ID"],
  conversationIn: ({ CLAUDE_CODE_SESSION_ID: id }) => (id ? { id } : undefined),

  settings: (launcher, choices) => [
    {
      kind: "server",
      files: [".mcp.json"],
      at: ["mcpServers", "mycelium"],
      entry: { type: "stdio", ...mcpServer(launcher) },
    },
    { kind: "hooks", files: [".claude/settings.json"], hooks: hooks(launcher, choices) },
    {
      kind: "values",
      choice: "allow",
      files: [".claude/settings.json"],
      at: ["permissions", "allow"],
      values: [
        "mcp__mycelium",
        ...ALLOWED_COMMANDS.map((words) => `Bash(${shellCommand(launcher)} ${words} *)`),
      ],
    },
    {
      kind: "instructions",
      files: ["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"],
      usual: "CLAUDE.md",
    },
  ],
  offers: ["allow", "wake", "work", "guard"],
  lastStep: "start Claude Code here, and trust the folder and the mycelium server when it asks",

  hooks: COMMON_FORMAT,
  waking: {
    // A headless run stays alive for a waiter, even after its streamed input has ended.
    isOneShot: (env, client) =>
      /^sdk/.test(env.CLAUDE_CODE_ENTRYPOINT ?? "") || client?.args.includes("-p") === true,
  },
};

function hooks(launcher: Launcher, choices: Choices): Hook[] {
  const entry = entryMaker(launcher, "claude-code", HOOK_TIMEOUT_S);
  const waiter = {
    ...entry(...waiterFlags(choices)),
    timeout: WAITER_TIMEOUT_S,
    asyncRewake: true,
  };
  const waking: Hook[] = [
    { event: "UserPromptSubmit", entry: entry() },
    { event: "Stop", entry: waiter },
    // A terminal that has had no prompt yet is idle too.
    { event: "SessionStart", matcher: "startup|resume|clear", entry: waiter },
  ];
  return [
    { event: "SessionStart", entry: entry() },
    ...(choices.guard
      ? [{ event: "PreToolUse", matcher: EDIT_TOOLS, entry: entry("--guard") }]
      : []),
    { event: "PostToolUse", matcher: `${EDIT_TOOLS}|Bash|PowerShell|Agent`, entry: entry() },
    // A command that fails may have changed files first.
    { event: "PostToolUseFailure", matcher: "Bash|PowerShell", entry: entry() },
    // Nothing in a sub-agent's shell or MCP calls tells it from its parent.
    { event: "SubagentStart", entry: entry() },
    { event: "SubagentStop", entry: entry() },
    { event: "SessionEnd", entry: entry() },
    ...(choices.wake ? waking : []),
  ];
}
