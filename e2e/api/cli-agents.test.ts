import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import path from "node:path";
import { parse } from "smol-toml";
import { describe, expect, it } from "vitest";
import { listPresences } from "@/lib/modules/presence/contract";
import { spawnSession } from "@/lib/modules/sessions/contract";
import { BIN, enterRoom } from "../support/cli";
import { useServer } from "../support/use-server";

const server = useServer();

async function enterProject() {
  const { room, shell } = await enterRoom(server);
  const { main, linked } = shell.makeProject();
  const roster = () => server.call(listPresences, { brain: main });
  const names = async () => (await roster()).presences.map((one) => one.agent_id).sort();
  return { room, shell, main, linked, roster, names };
}

function claudeEdit(cwd: string, file: string, session = "conversation") {
  const tool_input = { file_path: path.join(cwd, file) };
  const event = { hook_event_name: "PreToolUse", tool_name: "Edit", session_id: session };
  return JSON.stringify({ ...event, cwd, tool_input });
}

describe("presence", () => {
  it("sees writers that share a checkout, and neither another worktree nor a reader", async () => {
    const { shell, main, linked, roster, names } = await enterProject();
    const link = path.join(shell.home, "link");
    symlinkSync(main, link);
    await shell.ok("mycelium memory set a text -H writer-top", { cwd: link });
    await shell.ok("mycelium memory set b text -H writer-below", { cwd: path.join(main, "src") });
    await shell.ok("mycelium memory set c text -H writer-apart", { cwd: linked });
    await shell.ok("mycelium memory ls -H reader", { cwd: main });
    await shell.ok("mycelium memory set d 'by a person'", { cwd: main });

    await expect.poll(names).toEqual(["reader", "writer-apart", "writer-below", "writer-top"]);
    const { presences, collisions } = await roster();
    expect(collisions?.map(({ reason, agent_ids }) => [reason, agent_ids.toSorted()])).toEqual([
      ["same_worktree", ["writer-below", "writer-top"]],
    ]);
    expect(presences.find((one) => one.agent_id === "writer-apart")?.caller_root).toBe(linked);
    expect(await shell.ok("mycelium who --here", { cwd: main })).toMatch(/Collision: .*writer-top/);
  });

  it("finds declared paths that overlap across worktrees, and tells the first agent", async () => {
    const { shell, main, linked, roster } = await enterProject();
    await shell.ok("mycelium declare 'rework login' auth/ -H first", { cwd: `${main}/src` });
    await shell.ok("mycelium declare 'list authors' src/authors.ts -H second", { cwd: linked });
    expect((await roster()).collisions).toEqual([]);

    await shell.ok("mycelium declare 'fix login' src/auth/login.ts -H second", { cwd: linked });
    expect((await roster()).collisions).toMatchObject([{ reason: "declared_overlap" }]);
    const told = await shell.run("mycelium memory ls --json -H first", { cwd: main });
    expect(told).toMatchObject({
      stdout: "[]\n",
      stderr: expect.stringMatching(/^notice: .*second/),
    });
  });

  it("gives one agent one name through every door, and two agents two", async () => {
    const { shell, main, room, roster, names } = await enterProject();
    shell.write("edit.json", claudeEdit(main, "src/index.ts"));
    const agent = { cwd: main, under: shell.makeClient("claude"), env: { CLAUDECODE: "1" } };
    const call = { name: "catch_up", arguments: {} };
    const request = { jsonrpc: "2.0", id: 1, method: "tools/call", params: call };
    shell.write("call.json", `${JSON.stringify(request)}\n`);
    const work = [
      "mycelium memory set a text",
      "sh -c 'mycelium hook < ~/edit.json'",
      // Without the client's variable, as Codex starts it. Its input stays open until it answers.
      "(cat ~/call.json; until [ -s ~/answer ]; do sleep 0.05; done) | env -u CLAUDECODE mycelium mcp > ~/answer",
      "cat ~/answer",
      "rm ~/answer",
      "true",
    ].join(" && ");

    expect(await shell.ok(work, agent)).toContain(room);
    await expect.poll(names).toEqual([expect.stringMatching(/^claude-[0-9a-f]{6}$/)]);
    expect((await roster()).collisions).toEqual([]);

    await shell.ok(work, {
      cwd: main,
      under: shell.makeClient("gemini"),
      env: { GEMINI_CLI: "1" },
    });
    await expect.poll(names).toEqual([expect.any(String), expect.stringMatching(/^gemini-/)]);
    expect((await roster()).collisions).toHaveLength(1);
  });
});

describe("the edit hook", () => {
  it("warns the second agent to edit a file, and the Hall shows it", async () => {
    const { shell, main, linked, roster } = await enterProject();
    const first = await shell.ok("mycelium hook -H early", { input: claudeEdit(main, "new/a.ts") });
    const second = await shell.json("mycelium hook -H late", {
      input: claudeEdit(linked, "new/a.ts"),
    });

    expect(first).toBe("");
    expect(second).toEqual({
      hookSpecificOutput: {
        hookEventName: "PreToolUse",
        additionalContext: expect.stringMatching(/early.*new\/a\.ts/),
      },
    });
    expect((await roster()).collisions).toMatchObject([{ paths: ["new/a.ts"] }]);
  });

  it("reads a Codex patch and a Cursor edit, and answers Cursor in its own form", async () => {
    const { shell, main, room, roster } = await enterProject();
    const command = "*** Begin Patch\n*** Update File: a.ts\n*** Move to: b.ts\n*** End Patch";
    const patch = { tool_name: "apply_patch", cwd: `${main}/src`, tool_input: { command } };
    await shell.ok("mycelium hook -H patcher", { input: JSON.stringify(patch) });
    expect((await roster()).presences[0]?.working_set?.toSorted()).toEqual([
      "src/a.ts",
      "src/b.ts",
    ]);

    await server.call(spawnSession, { room, topic: "Which queue", expect: ["editor", "other"] });
    const edit = { hook_event_name: "postToolUse", tool_name: "Write", cwd: "" };
    const input = { ...edit, workspace_roots: [main], tool_input: { file_path: "c.ts" } };
    const answer = await shell.json("mycelium hook -H editor", { input: JSON.stringify(input) });
    expect(answer.additional_context).toContain("patcher");
    expect(answer.additional_context).toContain("Which queue");
  });

  it("reports neither a read nor a file outside the project, and never fails", async () => {
    const { shell, main, names } = await enterProject();
    const read = claudeEdit(main, "src/index.ts").replace('"Edit"', '"Read"');
    for (const input of [read, claudeEdit(main, "../scratch.txt"), "", "null", "{broken"]) {
      expect(await shell.ok("mycelium hook -H idle", { input })).toBe("");
    }
    expect(await names()).toEqual([]);
  });
});

describe("connect", () => {
  it("connects the clients that it finds, and --remove leaves no trace", async () => {
    const { shell, main } = await enterProject();
    shell.write("shop/.gemini/settings.json", '{\n  // Mine\n  "theme": "dark"\n}\n');
    shell.write("bin/codex", "");
    shell.git(main, "add", ".");
    shell.git(main, "commit", "-m", "Add settings");
    const config = readFileSync(`${main}/.git/config`, "utf8");
    const connect = (flags = "") =>
      shell.json(`mycelium connect --json ${flags}`, { cwd: `${main}/src` });

    expect((await connect()).clients).toEqual(expect.arrayContaining(["codex", "gemini"]));
    expect((await connect()).changed).toEqual([]);
    const bare = { MYCELIUM_API_URL: undefined, MYCELIUM_DATA_DIR: undefined };
    expect(await shell.ok("mycelium catchup", { cwd: main, env: bare })).toContain("room-");

    await connect("--remove");
    expect(shell.git(main, "status", "--porcelain")).toBe("");
    expect(readFileSync(`${main}/.git/config`, "utf8")).toBe(config);
  });

  it("writes a hook that runs from a checkout, in every worktree, and binds a room", async () => {
    const { shell, main, linked, roster } = await enterProject();
    rmSync(path.join(shell.bin, "mycelium"));
    shell.write("bin/mycelium", "Another program of that name");
    delete shell.env.MYCELIUM_ROOM;
    shell.write("shop/.codex/config.toml", 'model = "mine"\n');
    const mycelium = (words: string, cwd = main) => shell.ok(`"${BIN}" ${words}`, { cwd });

    expect(await mycelium("connect codex")).toContain("1 other worktree");
    expect(await mycelium("doctor")).toContain(`absent in ${linked}`);
    await mycelium("connect codex --worktrees");
    expect(await mycelium("doctor", linked)).toMatch(/ok +room +shop\n[^]*ok +codex/);
    expect(parse(readFileSync(`${main}/.codex/config.toml`, "utf8"))).toMatchObject({
      model: "mine",
      mcp_servers: { mycelium: { command: process.execPath, args: [BIN, "mcp"] } },
    });

    const { hooks } = JSON.parse(readFileSync(`${main}/.codex/hooks.json`, "utf8"));
    await shell.ok(hooks.PostToolUse[0].hooks[0].command, {
      input: claudeEdit(linked, "src/index.ts").replace("PreToolUse", "PostToolUse"),
      env: { MYCELIUM_AGENT_HANDLE: "connected" },
    });
    expect((await roster()).presences).toMatchObject([{ caller_root: linked }]);
  });

  it("changes no file when one cannot be merged", async () => {
    const { shell, main } = await enterProject();
    shell.write("shop/.claude/settings.json", "{ not json");
    const { code, stderr } = await shell.run("mycelium connect claude-code", { cwd: main });

    expect([code, stderr]).toEqual([1, expect.stringContaining(".claude/settings.json")]);
    expect(existsSync(path.join(main, ".mcp.json"))).toBe(false);
  });
});
