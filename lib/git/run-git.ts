import { spawn } from "node:child_process";
import { Semaphore } from "async-mutex";
import type { Environment } from "@/lib/platform/config/paths";
import { errorCode } from "@/lib/platform/errors/system-error";
import { namedGitDir } from "./find-workplace";

/** Git refused, or cannot do what was asked. The message is for the user. */
export class GitError extends Error {
  override readonly name = "GitError";
  readonly code = "git";
}

export interface GitResult {
  readonly status: number | null;
  readonly stdout: Buffer;
  readonly stderr: string;
}

interface RunOptions {
  readonly input?: string;
  readonly env?: Environment;
  /** Git is stopped once it has written this much. */
  readonly maxBytes?: number;
}

/** Set when we run inside one of git's hooks, they would point every command at that worktree. */
const OF_ONE_WORKTREE = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)$/;

/** Take no lock, start no daemon or hook, and fetch nothing for a partial clone. */
const LOOK_ONLY = {
  env: { GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" },
  config: ["core.fsmonitor=", "core.hooksPath=/dev/null", "diff.autoRefreshIndex=false"],
};

const processes = new Semaphore(8);

/** The user's own git, in one folder. */
export class Git {
  private constructor(
    readonly folder: string,
    private readonly env: Environment,
    private readonly config: readonly string[],
  ) {}

  /** As the user would run it, with their hooks. */
  static forChanges(folder: string, env: Environment): Git {
    const kept = Object.entries(env).filter(([name]) => !OF_ONE_WORKTREE.test(name));
    return new Git(folder, Object.fromEntries(kept), []);
  }

  static forLooking(folder: string, env: Environment): Git {
    return Git.forChanges(folder, env).with(LOOK_ONLY);
  }

  in(folder: string): Git {
    return new Git(folder, this.env, this.config);
  }

  with({ env, config = [] }: { env?: Environment; config?: readonly string[] }): Git {
    return new Git(this.folder, { ...this.env, ...env }, [...this.config, ...config]);
  }

  /** Resolves whatever the exit status. */
  run(args: readonly string[], options: RunOptions = {}): Promise<GitResult> {
    return processes.runExclusive(() => this.start(args, options));
  }

  /** The output of a command that must succeed, without its last line break. */
  async text(args: readonly string[], options?: RunOptions): Promise<string> {
    const { status, stdout, stderr } = await this.run(args, options);
    if (status !== 0) throw new GitError(`git ${args[0]} failed in ${this.folder}: ${stderr}`);
    return stdout.toString().replace(/\n$/, "");
  }

  /** The same, for a command that was given `-z`. */
  async list(args: readonly string[], options?: RunOptions): Promise<string[]> {
    return (await this.text(args, options)).split("\0").filter(Boolean);
  }

  async succeeds(args: readonly string[]): Promise<boolean> {
    return (await this.run(args)).status === 0;
  }

  isAncestor(older: string, newer: string): Promise<boolean> {
    return this.succeeds(["merge-base", "--is-ancestor", older, newer]);
  }

  private start(args: readonly string[], options: RunOptions): Promise<GitResult> {
    const { input, maxBytes = Infinity } = options;
    const settings = this.config.flatMap((setting) => ["-c", setting]);
    const gitDir = namedGitDir(this.folder);
    const place = ["-C", this.folder, ...(gitDir ? ["--git-dir", gitDir, "--work-tree", "."] : [])];
    const child = spawn("git", [...place, ...settings, ...args], {
      env: { ...this.env, ...options.env } as NodeJS.ProcessEnv,
      stdio: [input === undefined ? "ignore" : "pipe", "pipe", "pipe"],
      windowsHide: true,
    });

    const chunks: Buffer[] = [];
    let size = 0;
    let stderr = "";
    child.stdout?.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > maxBytes) child.kill();
    });
    child.stderr?.setEncoding("utf8").on("data", (text) => (stderr += text));
    // Git may fail before it has read its input, and its status says so.
    child.stdin?.on("error", () => {}).end(input);

    return new Promise((resolve, reject) => {
      child.on("error", (error) =>
        reject(errorCode(error) === "ENOENT" ? new GitError("git is not on the PATH.") : error),
      );
      child.on("close", (status) =>
        resolve({ status, stdout: Buffer.concat(chunks), stderr: stderr.trim() }),
      );
    });
  }
}

export function isFullHash(text: string): boolean {
  return /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(text);
}
