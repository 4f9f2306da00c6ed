import type { Environment } from "@/lib/platform/config/paths";
import type { Launcher } from "../connect/launcher";
import type { ProcessInfo } from "../identity/processes";

export type ClientName = "claude-code" | "codex" | "cursor" | "gemini" | "opencode" | "agents-md";

/**
 * All that is particular to one coding client. The hook loads every adapter, so an adapter only
 * describes its settings, and `connect` does the reading and writing.
 */
export interface Adapter {
  readonly name: ClientName;
  /** What its agents' names start with. */
  readonly prefix: string;
  /** Its commands on the PATH, and the folders or files that show that a project uses it. */
  readonly signs: { readonly commands: readonly string[]; readonly paths: readonly string[] };

  /** Matches the path of its program. */
  readonly program?: RegExp;
  /** Matches the path of an editor, whose chats only their worktrees tell apart. */
  readonly editor?: RegExp;
  /** For a client with no known program, whose agents only their worktrees tell apart. */
  readonly isKnownByWorktree?: boolean;
  /** It sets one of these for the commands that its agent runs. */
  readonly markers: readonly string[];
  /** For a client that gives its agent's shell the conversation's id. */
  conversationIn?(env: Environment): Conversation | undefined;
  /** For a client that gives that id in the `_meta` of each MCP call. */
  conversationOfCall?(meta: Readonly<Record<string, unknown>>): Conversation | undefined;
  /** For a client whose conversations run in one daemon, apart from their terminals. */
  readonly daemon?: {
    isDaemon(process: ProcessInfo): boolean;
    isTerminal(process: ProcessInfo): boolean;
  };

  /** The first part is the one by which it counts as connected. */
  settings(launcher: Launcher, choices: Choices): Part[];
  /** The choices of `connect` that it can honour. */
  readonly offers: readonly Choice[];
  /** What the client will ask of its user, which is not ours to answer for them. */
  readonly lastStep: string;

  readonly hooks?: HookFormat;
  readonly waking?: Waking;
}

export interface Conversation {
  /** A sub-agent has its parent's. */
  readonly id: string;
  readonly isSubAgent?: boolean;
}

export const CHOICES = ["allow", "wake", "work", "guard"] as const;
export type Choice = (typeof CHOICES)[number];
export type Choices = Readonly<Record<Choice, boolean>>;

export type Moment =
  | "start"
  | "prompt"
  | "before-tool"
  | "after-tool"
  | "failed-tool"
  | "compaction"
  | "sub-agent-start"
  | "sub-agent-end"
  | "idle"
  | "end";

export interface HookFormat {
  /** By the client's name for each event. */
  readonly moments: Readonly<Record<string, Moment>>;
  /** The tool that runs a sub-agent, for a client whose hooks do not say that one is calling. */
  readonly delegatingTool?: string;
  /** The client drops what its start hook says after `/clear`, so that waits for the next prompt. */
  readonly isDeafAfterClear?: boolean;
  /** The output that adds text to what the model reads next. */
  tell(eventName: string, text: string): object;
  /** The output that refuses a tool call. */
  refuse(reason: string): object;
}

export interface Waking {
  /** A run that would never exit, or never hear, if something waited for it. */
  isOneShot(env: Environment, client: ProcessInfo | undefined): boolean;
  /** The command that starts a turn. Without one, the hook itself waits, and wakes by exiting 2. */
  command?(conversationId: string, text: string, program: string | undefined): string[];
}

/** Our share of one of a client's files. Paths are from the top of a worktree. */
export type Part = (ServerPart | HooksPart | ValuesPart | WholeFilePart | InstructionsPart) & {
  /** It is there only if this was chosen. */
  readonly choice?: Choice;
};

/** The MCP server's entry, in JSON or TOML. */
export interface ServerPart {
  readonly kind: "server";
  /** The first of these that exists, else the first. */
  readonly files: readonly string[];
  readonly at: readonly string[];
  readonly entry: Readonly<Record<string, unknown>>;
}

export interface HooksPart {
  readonly kind: "hooks";
  readonly files: readonly string[];
  readonly hooks: readonly Hook[];
  /** Commands stand straight in an event's list, and not in groups under a matcher. */
  readonly isFlat?: true;
  /** What the format asks for beside `hooks`. */
  readonly required?: Readonly<Record<string, unknown>>;
  /** The client reads the main checkout's file, whichever worktree it runs in. */
  readonly isInMainCheckout?: true;
}

export interface Hook {
  readonly event: string;
  readonly matcher?: string;
  /** The command, and what the client takes beside it. */
  readonly entry: { readonly command: string; readonly [field: string]: unknown };
}

/** Items of a list, or fields of a table, that hold the user's own too. */
export interface ValuesPart {
  readonly kind: "values";
  readonly files: readonly string[];
  readonly at: readonly string[];
  readonly values: readonly string[] | Readonly<Record<string, unknown>>;
}

export interface WholeFilePart {
  readonly kind: "file";
  readonly files: readonly string[];
  readonly text: string;
}

export interface InstructionsPart {
  readonly kind: "instructions";
  /** The client reads the first of these that exists, so a new file would hide a later one. */
  readonly files: readonly string[];
  /** The one to make where there is none. */
  readonly usual: string;
  /** The client has neither the tools nor the hooks. */
  readonly isShellOnly?: true;
}
