import { mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, expect, it } from "vitest";
import { conversationName, nameAgent } from "./name-agent";

const env = { MYCELIUM_DATA_DIR: mkdtempSync(path.join(os.tmpdir(), "mycelium-names-")) };
afterAll(() => rmSync(env.MYCELIUM_DATA_DIR, { recursive: true }));

function running(pid: number, ...args: string[]) {
  return { pid, parent: 1, startedAt: "100", command: ["", ...args], isZombie: false };
}

const shell = running(9, "/bin/bash", "-c");

it.each([
  ["claude", ["claude", "--resume"]],
  ["claude", ["/home/a/.local/share/claude/versions/2.1.0"]],
  ["claude", ["node", "/usr/lib/node_modules/@anthropic-ai/claude-code/cli.js"]],
  ["codex", ["/opt/codex/bin/codex-x86_64-unknown-linux-musl"]],
  ["cursor", ["/home/a/.local/share/cursor-agent/versions/1/node", "index.js"]],
  ["agent", ["vim", "claude"]],
])("starts with %s under %j", (prefix, args) => {
  const name = nameAgent({ env, ancestors: [shell, running(5, ...args)] });
  expect(name).toMatch(new RegExp(`^${prefix}-[0-9a-f]{4}$`));
});

it("follows the nearest client's process, whatever runs in between", () => {
  const under = (...ancestors: ReturnType<typeof running>[]) => nameAgent({ env, ancestors });
  const claude = running(5, "claude");

  expect(under(shell, running(8, "python"), claude)).toBe(under(claude));
  expect(under(running(6, "claude"), claude)).not.toBe(under(claude));
  expect(under({ ...claude, startedAt: "200" })).not.toBe(under(claude));
});

it("tells an editor's chats apart by worktree, not by helper process", () => {
  const inEditor = (pid: number, worktree: string) =>
    nameAgent({ env, worktree, ancestors: [running(pid, "/usr/share/cursor/cursor")] });

  expect(inEditor(5, "/shop")).toBe(inEditor(6, "/shop"));
  expect(inEditor(5, "/shop")).not.toBe(inEditor(5, "/shop-search"));
});

it("takes, inside a sandbox, the name that a hook left for the conversation", async () => {
  const sandboxed = (id: string) =>
    nameAgent({ env: { ...env, CODEX_THREAD_ID: id }, ancestors: [shell, running(1, "bwrap")] });
  await conversationName(env, "first").write({ name: "codex-1234" });

  expect(sandboxed("first")).toBe("codex-1234");
  expect(sandboxed("second")).not.toBe(sandboxed("third"));
});
