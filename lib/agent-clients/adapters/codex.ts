import { ALLOWED_COMMANDS } from "../connect/allowed-commands";
import { type Launcher, mcpServer } from "../connect/launcher";
import type { ProcessInfo } from "../identity/processes";
import type { Adapter, Choices, Conversation, Hook } from "./adapter";
import { COMMON_FORMAT, entryMaker, HOOK_TIMEOUT_S, waiterFlags } from "./common-hooks";

/** Codex hands an MCP server only the variables that are named. */
const PASSED_ON = ["MYCELIUM_AGENT_HANDLE", "MYCELIUM_ROOM", "MYCELIUM_TOKEN"];

const PROGRAM = /(^|\/)codex(-(x86_64|aarch64)[\w-]*)?$/;
const SERVER_ENTRY = ["mcp_servers", "mycelium"];
const ONE_SHOT = ["exec", "e", "review"];
const NO_TERMINAL = [...ONE_SHOT, "app-server", "mcp-server", "queue", "sandbox"];

export const codex: Adapter = {
  name: "codex",
  prefix: "codex",
  signs: { commands: ["codex"], paths: [".codex"] },

  program: PROGRAM,
  markers: [
    "CODEX_THREAD_ID",
    "CODEX_SESSION_ID",
    "CODEX_SANDBOX",
    "CODEX_SANDBOX_NETWORK_DISABLED",
  ],
  conversationIn: (env) => conversationOf(env.CODEX_SESSION_ID, env.CODEX_THREAD_ID),
  conversationOfCall: (meta) => conversationOf(meta.sessionId, meta.threadId),
  daemon: {
    isDaemon: ({ args }) => args.includes("app-server") && args.includes("--listen"),
    isTerminal: (process) => PROGRAM.test(process.args[0] ?? "") && !runsAny(process, NO_TERMINAL),
  },

  settings: (launcher, choices) => [
    {
      kind: "server",
      files: [".codex/config.toml"],
      at: SERVER_ENTRY,
      // Without `required`, the first request may go out before the tools are listed.
      entry: { ...mcpServer(launcher), env_vars: PASSED_ON, required: true },
    },
    {
      kind: "hooks",
      files: [".codex/hooks.json"],
      hooks: hooks(launcher, choices),
      isInMainCheckout: true,
    },
    {
      kind: "file",
      choice: "allow",
      files: [".codex/rules/mycelium.rules"],
      text: rules(launcher),
    },
    {
      kind: "values",
      choice: "allow",
      files: [".codex/config.toml"],
      at: SERVER_ENTRY,
      values: { default_tools_approval_mode: "approve" },
    },
    { kind: "instructions", files: ["AGENTS.override.md", "AGENTS.md"], usual: "AGENTS.md" },
  ],
  offers: ["allow", "wake", "work", "guard"],
  lastStep: "start Codex here, and trust the project and its hooks when it asks",

  hooks: COMMON_FORMAT,
  waking: {
    isOneShot: (_, client) => client !== undefined && runsAny(client, ONE_SHOT),
    command: (thread, text, running) => {
      const program = running?.startsWith("/") ? running : "codex";
      return [program, "queue", "--thread", thread, "--message", text];
    },
  },
};

/** Each sub-agent has a thread of its own, and the session is the first thread. */
function conversationOf(session: unknown, thread: unknown): Conversation | undefined {
  const id = session || thread;
  return id && typeof id === "string" ? { id, isSubAgent: (thread || id) !== id } : undefined;
}

function runsAny({ args }: ProcessInfo, subcommands: readonly string[]): boolean {
  return args.some((arg) => subcommands.includes(arg));
}

function hooks(launcher: Launcher, choices: Choices): Hook[] {
  const entry = entryMaker(launcher, "codex", HOOK_TIMEOUT_S);
  const waking: Hook[] = [
    { event: "UserPromptSubmit", entry: entry() },
    { event: "Stop", entry: entry(...waiterFlags(choices)) },
  ];
  const guard: Hook = { event: "PreToolUse", matcher: "apply_patch", entry: entry("--guard") };
  return [
    { event: "SessionStart", entry: entry() },
    ...(choices.guard ? [guard] : []),
    { event: "PostToolUse", matcher: "apply_patch|Bash", entry: entry() },
    // Codex allows this one three seconds at most, and warns of more.
    { event: "SessionEnd", entry: { ...entry(), timeout: 3 } },
    ...(choices.wake ? waking : []),
  ];
}

/** A command that a rule allows runs outside the sandbox, where it can reach the Hall. */
function rules({ command, args }: Launcher): string {
  const lines = ALLOWED_COMMANDS.map((words) => {
    const pattern = [command, ...args, ...words.split(" ")].map((word) => JSON.stringify(word));
    return `prefix_rule(pattern = [${pattern.join(", ")}], decision = "allow")\n`;
  });
  return lines.join("");
}
