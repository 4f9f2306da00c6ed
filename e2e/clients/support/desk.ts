import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { appendFileSync, cpSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { BIN } from "@/e2e/support/cli";
import { listCodexHooks } from "@/lib/agent-clients/connect/ask-codex";
import { makeDataFolder } from "@/lib/testing/data-folder";
import { launchServer } from "@/scripts/lib/launch-server.mjs";
import { type Client, PROGRAMS } from "./programs";
import { ScriptedModel } from "./scripted-model";

const SCRATCH = process.env.CLIENTS_SCRATCH;

type Named = { agent_id: string; room?: string };

/** The name that a conversation was last greeted by. */
export function nameIn(text: string) {
  const name = [...text.matchAll(/In Mycelium Hall you are ([\w-]+)/g)].at(-1)?.[1];
  if (name) return name;
  throw new Error(`The model was not told its name:\n${text.slice(-2000)}`);
}

/** One Hall and one scripted model for a file. Each test makes its own desk. */
export function useDesks(): () => Desk {
  if (!SCRATCH) throw new Error("Real clients run only in isolation: npm run check:clients");
  const model = new ScriptedModel();
  const dataDir = mkdtempSync(path.join(SCRATCH, "hall-"));
  let hall: Awaited<ReturnType<typeof launchServer>>;

  beforeAll(async () => {
    await model.start();
    const empty = await makeDataFolder(null);
    cpSync(empty.dir, dataDir, { recursive: true });
    await empty.remove();
    // A session would otherwise wait out its round of talk, in which the scripted seats say nothing.
    hall = await launchServer({ MYCELIUM_DATA_DIR: dataDir, MYCELIUM_TALK_ROUNDS: "0" });
  });
  afterAll(async () => {
    model.stop();
    await hall?.stop("SIGKILL");
  });
  return () => new Desk(model, dataDir, hall.url, mkdtempSync(path.join(SCRATCH, "home-")));
}

/** A user's home, with the clients set up in it and a project of two worktrees. */
export class Desk {
  readonly main: string;
  readonly linked: string;
  /** `connect` names it after the project. */
  readonly room: string;
  readonly env: NodeJS.ProcessEnv;

  constructor(
    readonly model: ScriptedModel,
    readonly dataDir: string,
    readonly hallUrl: string,
    readonly home: string,
  ) {
    this.room = path.basename(home).replace("home", "shop").toLowerCase();
    this.main = path.join(home, this.room);
    this.linked = `${this.main}-search`;
    this.env = {
      PATH: `${home}/bin:${process.env.PATH}`,
      MYCELIUM_HOOK_TIMEOUT_MS: "8000",
      HOME: home,
      USER: "owner",
      SHELL: "/bin/bash",
      LANG: "C.UTF-8",
      ...Object.assign({}, ...Object.values(PROGRAMS).map((one) => one.env(model.url))),
    };
    for (const program of Object.values(PROGRAMS)) {
      const files = program.home(model.url, [this.main, this.linked]);
      for (const [file, text] of Object.entries(files)) this.write(file, text);
    }
    mkdirSync(`${home}/bin`);
    symlinkSync(BIN, `${home}/bin/mycelium`);
    this.write(".gitconfig", "[user]\nname = owner\nemail = owner@example.com\n");
    this.write(`${this.main}/README.md`, "A shop.\n");
    const start = `git init -b main && git add . && git commit -m Start && git worktree add ${this.linked}`;
    execFileSync("sh", ["-c", start], { cwd: this.main, env: this.env, stdio: "pipe" });
    onTestFinished(() => this.endProcesses());
  }

  write(file: string, text: string) {
    const full = path.resolve(this.home, file);
    mkdirSync(path.dirname(full), { recursive: true });
    writeFileSync(full, text);
  }

  /** A line typed by the user, who alone has the data folder in their environment. */
  async type(line: string, cwd = this.main) {
    const env = { ...this.env, MYCELIUM_DATA_DIR: this.dataDir };
    return (await promisify(execFile)("sh", ["-c", line], { cwd, env })).stdout;
  }

  /** Does what the user does in Codex's terminal, when it asks about the project's hooks. */
  async trustCodexHooks() {
    const hooks = (await listCodexHooks("codex", this.linked, this.env)) ?? [];
    expect(hooks).not.toEqual([]);
    for (const { key, currentHash } of hooks) {
      const trust = `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`;
      appendFileSync(`${this.home}/.codex/config.toml`, trust);
    }
  }

  async roster() {
    return this.get(`/api/presences?brain=${encodeURIComponent(this.main)}`);
  }

  async present(): Promise<string[]> {
    return (await this.roster()).presences.map(({ agent_id }: Named) => agent_id).sort();
  }

  async idle(): Promise<string[]> {
    const all: Named[] = (await this.get("/api/idle-agents")).idle;
    return all.flatMap(({ agent_id, room }) => (room === this.room ? agent_id : [])).sort();
  }

  async get(route: string) {
    return (await fetch(this.hallUrl + route)).json();
  }

  /** A one-shot run, once its first request has come. */
  async headless(client: Client, cwd: string, { isResumed = false, variables = {} } = {}) {
    const agent = this.model.newConversation();
    const [command = "", ...args] = PROGRAMS[client][isResumed ? "resume" : "headless"](agent.cue);
    const env = { ...this.env, PWD: cwd, ...variables };
    const child = spawn(command, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
    let output = "";
    for (const stream of [child.stdout, child.stderr])
      stream.on("data", (text) => (output += text));
    agent.screen = () => output;
    const exited = once(child, "exit");
    const first = (await agent.turn()).all;

    const exit = async () => {
      await agent.endTurn();
      expect((await exited)[0], output).toBe(0);
    };
    return Object.assign(agent, { first, exit });
  }

  /** The client in a terminal, once its first request has come. */
  async terminal(client: Client, cwd: string) {
    const agent = this.model.newConversation();
    const tmux = (...args: string[]) =>
      execFileSync("tmux", ["-S", `${this.home}/tmux`, ...args], { env: this.env }).toString();
    const size = ["-x", "160", "-y", "50"];
    tmux("new", "-d", "-s", agent.cue, "-c", cwd, ...size, ...PROGRAMS[client].terminal(agent.cue));
    agent.screen = () => tmux("capture-pane", "-p", "-t", agent.cue);
    const first = (await agent.turn()).all;

    const enter = async (line: string) => {
      const before = agent.screen().split(line).length;
      tmux("send-keys", "-t", agent.cue, "-l", line);
      await expect.poll(() => agent.screen().split(line).length).toBeGreaterThan(before);
      // A key that comes with the text is taken for part of a paste.
      await new Promise((resolve) => setTimeout(resolve, 300));
      tmux("send-keys", "-t", agent.cue, "Enter");
    };
    const close = () => void tmux("kill-session", "-t", agent.cue);
    const secondsUntouched = () => {
      const tty = tmux("display", "-p", "-t", agent.cue, "#{pane_tty}").trim();
      return (Date.now() - statSync(tty).atimeMs) / 1000;
    };
    return Object.assign(agent, { first, enter, close, secondsUntouched });
  }

  /** Daemons and waiters leave their parents, but keep this desk's home in their environment. */
  private endProcesses() {
    for (const pid of readdirSync("/proc").filter((name) => /^\d+$/.test(name))) {
      try {
        const variables = readFileSync(`/proc/${pid}/environ`, "utf8").split("\0");
        if (variables.includes(`HOME=${this.home}`)) process.kill(Number(pid), "SIGKILL");
      } catch {
        // It has ended meanwhile.
      }
    }
  }
}
