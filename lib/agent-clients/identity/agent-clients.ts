import type { Environment } from "@/lib/platform/config/paths";
import type { ProcessInfo } from "./processes";

/** A program that runs a coding agent. */
export interface AgentClient {
  /** What its agents' names start with. */
  readonly name: string;
  /** Matches the path of its program. */
  readonly program: RegExp;
  /** It sets one of these for the commands that its agent runs. */
  readonly markers: readonly string[];
  /** Holds the conversation's id, in its agent's shell. */
  readonly conversationVariable?: string;
  /** An editor's chats share its processes, so only their worktrees tell them apart. */
  readonly isEditor?: true;
}

const AGENT_CLIENTS: readonly AgentClient[] = [
  {
    name: "claude",
    program: /(^|\/)claude(\.exe)?$|\/claude\/versions\/|\/claude-code\/cli\.m?js$/,
    markers: ["CLAUDECODE"],
    conversationVariable: "CLAUDE_CODE_SESSION_ID",
  },
  {
    name: "codex",
    program: /(^|\/)codex(-(x86_64|aarch64)[\w-]*)?$/,
    markers: ["CODEX_THREAD_ID", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED"],
    conversationVariable: "CODEX_THREAD_ID",
  },
  { name: "cursor", program: /(^|\/)cursor-agent($|\/)/, markers: ["CURSOR_AGENT"] },
  {
    name: "cursor",
    program: /(^|\/)cursor$|\/Cursor\.app\/|\/\.cursor-server\//,
    markers: ["CURSOR_AGENT"],
    isEditor: true,
  },
  { name: "gemini", program: /(^|\/)gemini$/, markers: ["GEMINI_CLI"] },
  { name: "opencode", program: /(^|\/)\.?opencode$/, markers: ["OPENCODE"] },
];

const INTERPRETER = /(^|\/)(node|bun|deno)$/;

export function clientMarkedIn(env: Environment): AgentClient | undefined {
  return AGENT_CLIENTS.find(({ markers }) => markers.some((variable) => env[variable]));
}

export function clientRunningAs({ command }: ProcessInfo): AgentClient | undefined {
  const [name = "", program = "", script = ""] = command;
  const paths = INTERPRETER.test(program) ? [name, program, script] : [name, program];
  return AGENT_CLIENTS.find((client) => paths.some((path) => client.program.test(path)));
}
