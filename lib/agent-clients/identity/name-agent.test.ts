import { mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, expect, it } from "vitest";
import { claudeCode } from "../adapters/claude-code";
import { codex } from "../adapters/codex";
import { gemini } from "../adapters/gemini";
import { digest } from "../state/state-file";
import { findClient } from "./find-client";
import { nameAgent, startConversation } from "./name-agent";

const env = { MYCELIUM_DATA_DIR: mkdtempSync(path.join(os.tmpdir(), "mycelium-names-")) };
afterAll(() => rmSync(env.MYCELIUM_DATA_DIR, { recursive: true }));

let pids = 100;

function running(...args: string[]) {
  return { pid: ++pids, parent: 1, startedAt: "100", name: "", args, isZombie: false };
}

const shell = running("/bin/bash", "-c");

function under(ancestors, { terminals = [], alive = [], typed = terminals, ...more } = {}) {
  const processes = {
    ancestors: () => ancestors,
    inFolder: () => terminals,
    isAlive: ({ pid }) => alive.some((one) => one.pid === pid),
    wasTypedIn: (one) => typed.includes(one),
  };
  return {
    env,
    processes,
    host: "desk",
    folder: "/shop",
    client: findClient(env, processes),
    ...more,
  };
}

async function start(clues, id: string, source: string) {
  await startConversation(clues, id, source);
  return nameAgent({ ...clues, conversation: { id } });
}

it.each([
  ["claude", ["claude", "--resume"]],
  ["claude", ["/home/a/.local/share/claude/versions/2.1.0"]],
  ["claude", ["node", "/usr/lib/node_modules/@anthropic-ai/claude-code/cli.js"]],
  ["codex", ["/opt/codex/bin/codex-x86_64-unknown-linux-musl"]],
  ["cursor", ["/home/a/.local/share/cursor-agent/versions/1/node", "index.js"]],
  ["agent", ["vim", "claude"]],
])("starts with %s under %j", (prefix, args) => {
  expect(nameAgent(under([shell, running(...args)]))).toMatch(
    new RegExp(`^${prefix}-[0-9a-f]{6}$`),
  );
});

it("goes by the nearest of two clients that have marked a shell", () => {
  const marks = { CLAUDECODE: "1", CODEX_THREAD_ID: "thread" };
  const [outer, inner] = [running("codex"), running("claude")];

  expect(findClient(marks, under([shell, inner, outer]).processes)).toBe(claudeCode);
  expect(findClient(marks, under([shell, running("bwrap")]).processes)).toBe(codex);
});

it("tells an editor's chats apart by worktree, not by helper process", () => {
  const inEditor = (worktree: string) =>
    nameAgent(under([running("/usr/share/cursor/cursor")], { worktree }));

  expect(inEditor("/shop")).toBe(inEditor("/shop"));
  expect(inEditor("/shop")).not.toBe(inEditor("/shop-search"));
});

it("gives two conversations whose short names meet a name each, for good", () => {
  const seen = new Map<string, string>();
  let id = "";
  for (let n = 0; !seen.has(digest([(id = `c${n}`)]).slice(-6)); n++) {
    seen.set(digest([id]).slice(-6), id);
  }
  const ids = [seen.get(digest([id]).slice(-6)), id];
  const names = () =>
    ids.map((id) => nameAgent(under([], { client: codex, conversation: { id } })));

  const [first, second] = names();
  expect(second).not.toBe(first);
  expect(names()).toEqual([first, second]);
});

it("passes a name on at /clear, and gives it to no second agent", async () => {
  const [one, two] = [running("claude"), running("claude")];
  const name = await start(under([one]), "before", "startup");
  expect(await start(under([one]), "after", "clear")).toBe(name);

  expect(await start(under([two], { alive: [one] }), "before", "resume")).not.toBe(name);
  expect(await start(under([running("claude")]), "after", "resume")).toBe(name);
});

it("has an MCP server follow its client into another conversation", async () => {
  const client = running("claude");
  await start(under([client]), "first", "startup");
  const name = await start(under([client]), "second", "resume");

  expect(nameAgent(under([client], { conversation: { id: "first" }, isIdStale: true }))).toBe(name);
});

it("gives a shell that knows no conversation the name that the hook settled", async () => {
  const [before, after] = [running("gemini"), running("gemini")];
  const name = await start(under([before]), "chat", "startup");
  await start(under([after]), "chat", "resume");

  expect(nameAgent(under([shell, after], { client: gemini }))).toBe(name);
});

it("gives a daemon's cleared conversation the name of the one terminal that was typed in", async () => {
  const daemon = [running("codex", "app-server", "--listen")];
  const terminals = [running("codex"), running("codex")];
  const first = await start(under(daemon, { terminals: terminals.slice(0, 1) }), "t1", "startup");
  const second = await start(under(daemon, { terminals }), "t2", "startup");

  expect(
    new Set([first, second, await start(under(daemon, { terminals }), "t3", "clear")]).size,
  ).toBe(3);
  expect(await start(under(daemon, { terminals: terminals.slice(1) }), "t4", "clear")).toBe(second);
  const typed = terminals.slice(0, 1);
  expect(await start(under(daemon, { terminals, typed }), "t5", "clear")).toBe(first);
});
