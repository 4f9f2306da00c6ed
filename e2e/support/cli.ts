import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, onTestFinished } from "vitest";
import { ROOT } from "@/scripts/lib/run.mjs";
import type { TestServer } from "./test-server";

export const BIN = path.join(ROOT, "bin", "mycelium.cjs");

interface RunOptions {
  cwd?: string;
  env?: Record<string, string | undefined>;
  input?: string | Buffer;
  /** The program that runs the line, in place of `sh`. */
  under?: string;
}

/**
 * A shell with the real `mycelium` on its PATH and a home of its own, for the length of one test.
 * It inherits no variable that could say which agent client the test run itself is under.
 */
export class Shell {
  readonly home = realpathSync(mkdtempSync(path.join(os.tmpdir(), "mycelium-cli-")));
  readonly bin = path.join(this.home, "bin");
  readonly env: Record<string, string | undefined>;
  private readonly stops: (() => void)[] = [];

  constructor(url: string, env: Record<string, string | undefined> = {}) {
    mkdirSync(this.bin);
    symlinkSync(BIN, path.join(this.bin, "mycelium"));
    this.env = {
      PATH: [this.bin, path.dirname(process.execPath), process.env.PATH].join(path.delimiter),
      HOME: this.home,
      USER: "owner",
      GIT_CEILING_DIRECTORIES: path.dirname(this.home),
      MYCELIUM_API_URL: url,
      MYCELIUM_DATA_DIR: path.join(this.home, "data"),
      // A background forecast would outlive the test.
      MYCELIUM_AUTO_FORECAST: "off",
      // No test may depend on how busy the machine is.
      MYCELIUM_HOOK_TIMEOUT_MS: "30000",
      ...env,
    };
    onTestFinished(() => {
      for (const stop of this.stops) stop();
      rmSync(this.home, { recursive: true, force: true });
    });
  }

  /** Its output so far can be read while it runs. Start a line with `exec` if it does not end. */
  start(line: string, { cwd = this.home, env, input = "", under = "sh" }: RunOptions = {}) {
    const child = spawn(under, ["-c", line], { cwd, env: { ...this.env, ...env } as never });
    const output = { stdout: "", stderr: "" };
    child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
    child.stdin.on("error", () => undefined).end(input);
    this.stops.push(() => child.kill());
    const ended = once(child, "close").then(([code]) => ({ code, ...output }));
    return { output, ended };
  }

  run(line: string, options?: RunOptions) {
    return this.start(line, options).ended;
  }

  /** The standard output of a line that must succeed. */
  async ok(line: string, options?: RunOptions) {
    const { code, stdout, stderr } = await this.run(line, options);
    expect(code, `${line}\n${stderr}`).toBe(0);
    return stdout;
  }

  async json(line: string, options?: RunOptions) {
    return JSON.parse(await this.ok(line, options));
  }

  write(file: string, content: string | Buffer) {
    const full = path.resolve(this.home, file);
    mkdirSync(path.dirname(full), { recursive: true });
    writeFileSync(full, content);
    return full;
  }

  git(cwd: string, ...args: string[]) {
    const author = ["-c", "user.name=owner", "-c", "user.email=owner@example.com"];
    const options = { cwd, env: this.env as never, encoding: "utf8", stdio: "pipe" } as const;
    return execFileSync("git", [...author, ...args], options);
  }

  /** A repository with a `src` folder, and a linked worktree beside it. */
  makeProject() {
    const [main, linked] = [path.join(this.home, "shop"), path.join(this.home, "shop-search")];
    this.write("shop/src/index.ts", "");
    this.git(main, "init");
    this.git(main, "add", ".");
    this.git(main, "commit", "-m", "Start");
    this.git(main, "worktree", "add", linked);
    return { main, linked };
  }

  /** A stand-in for an agent client: a shell that runs under that client's program name. */
  makeClient(name: string) {
    const program = path.join(this.home, "clients", name);
    mkdirSync(path.dirname(program), { recursive: true });
    symlinkSync("/bin/bash", program);
    return program;
  }
}

export async function enterRoom(server: TestServer) {
  const room = await server.newRoom();
  return { room, shell: new Shell(server.url, { MYCELIUM_ROOM: room }) };
}
