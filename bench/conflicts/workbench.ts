import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { errorMessage } from "@/lib/platform/errors/system-error";
import { startServer } from "@/scripts/lib/launch-server.mjs";
import { ROOT } from "@/scripts/lib/run.mjs";

const BIN = path.join(ROOT, "bin", "mycelium.cjs");

/** Runs a benchmark against a Hall of its own, and leaves nothing behind. */
export async function onWorkbench(work: (bench: Workbench) => unknown): Promise<void> {
  const server = await startServer();
  const bench = new Workbench(server.url);
  try {
    await work(bench);
  } catch (error) {
    console.error(errorMessage(error));
    process.exitCode = 1;
  } finally {
    await server.stop();
    bench.remove();
  }
}

/** A temporary home in which to run git and the real command, against one Hall. */
export class Workbench {
  readonly home = realpathSync(mkdtempSync(path.join(os.tmpdir(), "mycelium-bench-")));
  private readonly env: NodeJS.ProcessEnv;

  constructor(readonly hallUrl: string) {
    const settings = { MYCELIUM_API_URL: hallUrl, MYCELIUM_DATA_DIR: this.at("data") };
    this.env = { ...settings, PATH: process.env.PATH, HOME: this.home, NODE_ENV: "production" };
    this.write(".", {
      ".gitconfig": "[user]\nname = bench\nemail = bench@localhost\n[safe]\ndirectory = *\n",
    });
  }

  at(...parts: string[]): string {
    return path.resolve(this.home, ...parts);
  }

  run(folder: string, program: string, args: readonly string[], input?: string): string {
    const options = { cwd: this.at(folder), env: this.env, input, maxBuffer: Infinity };
    return execFileSync(program, args, { ...options, encoding: "utf8", stdio: "pipe" });
  }

  mycelium(folder: string, args: readonly string[], input?: string): string {
    return this.run(folder, process.execPath, [BIN, ...args], input);
  }

  git(folder: string, ...args: string[]): string {
    return this.run(folder, "git", args).trim();
  }

  succeeds(folder: string, ...args: string[]): boolean {
    return spawnSync("git", args, { cwd: this.at(folder), env: this.env }).status === 0;
  }

  write(folder: string, files: Readonly<Record<string, string>>): void {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(path.dirname(this.at(folder, name)), { recursive: true });
      writeFileSync(this.at(folder, name), text);
    }
  }

  init(folder: string, files: Readonly<Record<string, string>>): void {
    this.git(".", "init", "-b", "main", folder);
    this.write(folder, files);
    this.commit(folder);
  }

  commit(folder: string): string {
    this.git(folder, "add", "-A");
    this.git(folder, "commit", "--allow-empty", "-m", "Change");
    return this.git(folder, "rev-parse", "HEAD");
  }

  remove(): void {
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}
