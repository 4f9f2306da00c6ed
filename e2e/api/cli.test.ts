import path from "node:path";
import { describe, expect, it } from "vitest";
import { getMemory, writeMemories } from "@/lib/modules/memory/contract";
import { postMessage } from "@/lib/modules/messages/contract";
import { addTask, getPlan } from "@/lib/modules/plan/contract";
import { enterRoom, Shell } from "../support/cli";
import { useServer } from "../support/use-server";

const server = useServer();

describe("rooms and memory", () => {
  it("keeps a project's room for its worktrees, under MYCELIUM_ROOM, under -r", async () => {
    const shell = new Shell(server.url);
    const { main, linked } = shell.makeProject();
    await shell.ok("mycelium room create shop && mycelium room use shop", { cwd: main });

    expect(await shell.ok("mycelium room use", { cwd: linked })).toBe("shop\n");
    const env = { MYCELIUM_ROOM: "from-env" };
    expect(await shell.ok("mycelium room use", { cwd: main, env })).toBe("from-env\n");
    expect(await shell.ok("mycelium -r flag room use", { cwd: main, env })).toBe("flag\n");
    expect(await shell.run("mycelium memory ls")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("mycelium room use"),
    });
  });

  it("writes, lists, finds and deletes notes", async () => {
    const { shell, room } = await enterRoom(server);
    await shell.ok('mycelium memory set "failed/sqlite" "No vector column" --handle tester');
    const utf16 = Buffer.from("\uFEFFPostgreSQL für alles\r\n", "utf16le");
    await shell.ok("mycelium memory set decisions/db --tags data,infra", { input: utf16 });

    expect(await shell.ok("mycelium memory get decisions/db")).toBe("PostgreSQL für alles\n");
    expect(await server.call(getMemory, { room, key: "decisions/db" })).toMatchObject({
      created_by: "owner",
      tags: ["data", "infra"],
    });
    expect(await shell.ok("mycelium memory ls failed/")).toMatch(
      /^failed\/sqlite +v1 +tester.*\n$/,
    );
    expect(await shell.ok('mycelium memory search "vector column"')).toMatch(/^failed\/sqlite/);

    const stale = await shell.run("mycelium memory set decisions/db x --base-version 7 --json");
    expect([stale.code, JSON.parse(stale.stdout).current_version]).toEqual([1, 1]);
    await shell.ok("mycelium memory rm failed/sqlite");
    expect((await shell.run("mycelium memory get failed/sqlite")).code).toBe(1);
  });

  it("reindexes files that were copied in, and names one that is broken", async () => {
    const { shell, room } = await enterRoom(server);
    const folder = path.join(server.dataDir, "rooms", room, "decisions");
    shell.write(path.join(folder, "dns.md"), "# Host names\n");
    shell.write(path.join(folder, "broken.md"), "---\ntitle: DB: pick\n---\nText\n");

    const { stdout, stderr } = await shell.run("mycelium memory reindex --json");
    const { indexed, skipped } = JSON.parse(stdout);
    expect(indexed + skipped).toBe(2);
    expect(stderr).toContain("broken.md");
  });

  it("prints no terminal escape that came from a user's text", async () => {
    const { shell, room } = await enterRoom(server);
    const text = "red\x1b[31m\x9b2J\x07\rover\u202Etxt";
    await server.call(writeMemories, { room, items: [{ key: "a", value: text, created_by: "x" }] });
    await server.call(postMessage, { room, sender_handle: "x", content: text });

    const printed = await shell.ok(
      "mycelium memory get a; mycelium memory ls; mycelium room messages",
    );
    expect(printed).toContain("red");
    expect(printed).not.toMatch(/[^\P{Cc}\n]|\u202E/u);
    const asJson = await shell.ok("mycelium room messages --json");
    expect(asJson).not.toMatch(/[^\P{Cc}\n]|\u202E/u);
    expect(JSON.parse(asJson).messages[0].content).toBe(text);
  });

  it.each([
    ["mycelium memory frobnicate", 2, "unknown command"],
    ["mycelium memory set only-a-key", 2, "value is missing"],
    ["mycelium plan task done", 2, "mycelium plan tasks"],
    ["mycelium negotiate propose budget", 2, "issue=option"],
    ["mycelium negotiate respond accept --confidence 80", 2, "from 0 to 1"],
    ["mycelium room messages --wait 5 --since 0", 2, "cannot be used with"],
    ["mycelium memory ls -r nowhere", 1, "mycelium room ls"],
    ["mycelium session await", 1, "mycelium session join"],
  ])("says what is wrong with `%s`", async (line, code, advice) => {
    const { shell } = await enterRoom(server);
    const stderr = expect.stringContaining(advice);
    expect(await shell.run(line)).toEqual({ code, stdout: "", stderr });
  });
});

describe("plan and events", () => {
  it("edits the plan, and reads a checklist in an argument as text", async () => {
    const { shell, room } = await enterRoom(server);
    await shell.ok('mycelium plan title "Third quarter"');
    await shell.ok('mycelium plan set sprint "- [ ] cut a branch\\n- [ ] tag it"');
    await shell.ok('mycelium plan task add "draft API" --file sprint');

    expect((await shell.run("mycelium plan task done sprint:1 sprint:99")).code).toBe(1);
    expect((await server.call(getPlan, { room })).done_count).toBe(0);
    await shell.ok("mycelium plan task done sprint:1 sprint:2 && mycelium plan task undo sprint:2");

    const open = await shell.ok("mycelium plan tasks");
    expect(open).toMatch(/\[ Third quarter \]\nsprint\n {2}\[ \] t-\w+ {2}tag it\n.*draft API/);
    expect(open).not.toContain("cut a branch");
    expect(await shell.ok("mycelium plan show sprint")).toContain("- [x] cut a branch\n");
  });

  it("claims a task, and prints a command that finishes it", async () => {
    const { shell, room } = await enterRoom(server);
    const { id } = await server.call(addTask, { room, text: "Don't expand $HOME or `this`" });
    const claimed = await shell.ok("mycelium plan task next -H builder");

    const rival = await shell.run(`mycelium plan task claim ${id} -H rival`);
    expect(rival).toMatchObject({ code: 1, stderr: expect.stringContaining("builder") });
    await shell.ok(/mycelium .*/.exec(claimed)![0]);
    expect((await server.call(getPlan, { room })).done_count).toBe(1);
  });

  it("posts an event and resolves it by the id that it printed", async () => {
    const { shell } = await enterRoom(server);
    const posted = await shell.ok('mycelium event post "No backups" -k concern --ref pr:shop#48');
    expect(await shell.ok("mycelium catchup")).toContain("No backups");

    await shell.ok(/mycelium .*/.exec(posted)![0]);
    const { messages } = await shell.json("mycelium event ls --status resolved --json");
    expect(messages).toMatchObject([
      { metadata: { provenance: [{ type: "pr", ref: "shop#48" }] } },
    ]);
  });
});
