import { readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { getMemory, writeMemories } from "@/lib/memory/operations";
import { postMessage } from "@/lib/messages/operations";
import { addTask, getPlan, toggleTask } from "@/lib/plan/operations";
import { getPreferences, getSession, joinSession } from "@/lib/negotiation/operations";
import { replyToTick, spawnSession } from "@/lib/negotiation/operations";
import { Shell } from "../support/cli";
import { useServer } from "../support/use-server";

const server = useServer();

async function enterRoom() {
  const room = await server.newRoom();
  return { room, shell: new Shell(server.url, { MYCELIUM_ROOM: room }) };
}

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
    const { shell, room } = await enterRoom();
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
    const { shell, room } = await enterRoom();
    const folder = path.join(server.dataDir, "rooms", room, "decisions");
    shell.write(path.join(folder, "dns.md"), "# Host names\n");
    shell.write(path.join(folder, "broken.md"), "---\ntitle: DB: pick\n---\nText\n");

    const { stdout, stderr } = await shell.run("mycelium memory reindex --json");
    const { indexed, skipped } = JSON.parse(stdout);
    expect(indexed + skipped).toBe(2);
    expect(stderr).toContain("broken.md");
  });

  it("prints no terminal escape that came from a user's text", async () => {
    const { shell, room } = await enterRoom();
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
    ["mycelium memory ls -r nowhere", 1, "mycelium room ls"],
    ["mycelium session await", 1, "mycelium session join"],
  ])("says what is wrong with `%s`", async (line, code, advice) => {
    const { shell } = await enterRoom();
    const stderr = expect.stringContaining(advice);
    expect(await shell.run(line)).toEqual({ code, stdout: "", stderr });
  });
});

describe("plan and events", () => {
  it("edits the plan, and reads a checklist in an argument as text", async () => {
    const { shell, room } = await enterRoom();
    await shell.ok('mycelium plan title "Third quarter"');
    await shell.ok('mycelium plan set sprint "- [ ] cut a branch\\n- [ ] tag it"');
    await shell.ok('mycelium plan task add "draft API" --file sprint');

    expect((await shell.run("mycelium plan task done sprint:1 sprint:99")).code).toBe(1);
    expect((await server.call(getPlan, { room })).done_count).toBe(0);
    await shell.ok("mycelium plan task done sprint:1 sprint:2 && mycelium plan task undo sprint:2");

    const open = await shell.ok("mycelium plan tasks");
    expect(open).toContain("[ Third quarter ]\nsprint\n  [ ] sprint:2  tag it\n  [ ] sprint:3");
    expect(open).not.toContain("cut a branch");
    expect(await shell.ok("mycelium plan show sprint")).toContain("- [x] cut a branch\n");
  });

  it("claims a task, and prints a command that finishes it", async () => {
    const { shell, room } = await enterRoom();
    const { id } = await server.call(addTask, { room, text: "Don't expand $HOME or `this`" });
    const claimed = await shell.ok("mycelium plan task next -H builder");

    const rival = await shell.run(`mycelium plan task claim ${id} -H rival`);
    expect(rival).toMatchObject({ code: 1, stderr: expect.stringContaining("builder") });
    await shell.ok(/mycelium .*/.exec(claimed)![0]);
    expect((await server.call(getPlan, { room })).done_count).toBe(1);
  });

  it("posts an event and resolves it by the id that it printed", async () => {
    const { shell } = await enterRoom();
    const posted = await shell.ok('mycelium event post "No backups" -k concern --ref pr:shop#48');
    expect(await shell.ok("mycelium catchup")).toContain("No backups");

    await shell.ok(/mycelium .*/.exec(posted)![0]);
    const { messages } = await shell.json("mycelium event ls --status resolved --json");
    expect(messages).toMatchObject([
      { metadata: { provenance: [{ type: "pr", ref: "shop#48" }] } },
    ]);
  });
});

describe("negotiation", () => {
  const AGENTS = ["planner", "builder", "reviewer"];

  async function agreeOn(shell: Shell, offer: string, reasons: (handle: string) => string) {
    const each = (line: (handle: string) => string) =>
      Promise.all(AGENTS.map((handle) => shell.ok(`mycelium ${line(handle)} -H ${handle}`)));
    const awaitAll = async () => (await each(() => "session await")).map((out) => JSON.parse(out));

    await shell.ok(`mycelium session create --expect ${AGENTS.join(",")}`);
    for (const handle of AGENTS) {
      await shell.ok(`mycelium session join -m "What ${handle} wants" -H ${handle}`);
    }
    const opening = await awaitAll();
    await each((one) => `negotiate ${one === "planner" ? `propose ${offer}` : "respond reject"}`);
    await awaitAll();
    await each((handle) => `negotiate respond accept ${reasons(handle)}`);
    return { opening, outcome: await shell.json("mycelium session await -H reviewer") };
  }

  it("takes three agents to a plan, and a second decision keeps what was in it", async () => {
    const { shell, room } = await enterRoom();
    const watch = shell.start("exec mycelium watch");
    await expect.poll(() => watch.output.stderr).toContain("Watching");

    const offer = "budget=high timeline=standard scope=extended quality=standard";
    const first = await agreeOn(shell, offer, () => "--confidence 0.9");
    const tasksFile = path.join(server.dataDir, "rooms", room, "plan", "tasks.md");
    expect(readFileSync(tasksFile, "utf8")).toMatch(/- \[ \] .*budget.*high/);
    expect(first.opening.map((tick) => "to_counter" in tick)).toEqual([true, false, false]);
    expect(first.outcome).toMatchObject({
      type: "consensus",
      plan: offer.replaceAll(" ", "; "),
      next: "mycelium plan tasks -H reviewer",
    });
    await shell.ok("mycelium negotiate status --contested");

    const [ticked] = (await server.call(getPlan, { room })).tasks;
    await server.call(toggleTask, { room, id: ticked!.id, done: true });
    await server.call(addTask, { room, text: "Written by hand" });
    const second = await agreeOn(shell, "api=rest", (handle) =>
      handle === "planner" ? "--confidence 0.9" : "--confidence 0.3 --defer-to planner",
    );
    expect(second.opening).toMatchObject(AGENTS.map(() => ({ type: "tick", round: 1 })));
    expect(second.outcome.assignments).toEqual({ api: "rest" });
    expect((await server.call(getPlan, { room })).tasks).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ text: ticked!.text, done: true }),
        expect.objectContaining({ text: "Written by hand" }),
      ]),
    );
    expect((await shell.run("mycelium negotiate status --contested")).code).toBe(3);
    await expect.poll(() => watch.output.stdout).toContain("contested (mpc 0.5, gar 1, scr 0.6667");
    expect(watch.output.stdout.match(/Round 2: planner offers api=rest/g)).toHaveLength(1);
  });

  async function openWithRival() {
    const { shell, room } = await enterRoom();
    const issues = { db: ["postgres", "sqlite"], version: ["1.10", "007"] };
    const session = await server.call(spawnSession, { room, issues, expect: ["builder", "rival"] });
    shell.env.MYCELIUM_AGENT_HANDLE = "builder";
    return {
      shell,
      room,
      seatRival: () => server.call(joinSession, { room, agent_handle: "rival" }),
      rounds: async () => (await server.call(getSession, { id: session.session_room })).rounds,
    };
  }

  it("prints the tick instead of accepting an offer that the seat has not seen", async () => {
    const { shell, room, seatRival, rounds } = await openWithRival();
    await shell.ok("mycelium session join");
    await seatRival();

    for (const round of [1, 2]) {
      const unseen = await shell.run("mycelium negotiate respond accept");
      expect([unseen.code, JSON.parse(unseen.stdout).round]).toEqual([1, round]);
      expect((await rounds()).at(-1)?.answers).toEqual([]);
      const seen = await shell.run("mycelium negotiate respond accept");
      expect(seen).toMatchObject({ code: 0, stderr: "" });
      await server.call(replyToTick, { room, handle: "rival", action: "reject" });
    }
  });

  it("sends every reason that is given with a reply", async () => {
    const { shell, seatRival, rounds } = await openWithRival();
    await shell.ok("mycelium session join");
    await seatRival();
    await shell.ok(
      'mycelium negotiate propose db=sqlite version=007 --confidence 0.8 --reasoning "-r is a flag" ' +
        "--supporting-evidence a --evidence b --against-evidence c --addresses d --addresses e " +
        "--revision-cause new_evidence",
    );

    expect((await rounds())[0]?.answers[0]).toMatchObject({
      confidence: 0.8,
      reasoning: "-r is a flag",
      supporting_evidence: ["a", "b"],
      against_evidence: ["c"],
      addresses: ["d", "e"],
      revision_cause: "new_evidence",
    });
  });

  it("merges preferences from a file and flags, and keeps the key that replaces them", async () => {
    const { shell, room } = await openWithRival();
    shell.write("wants.yaml", "scores:\n  version: {1.10: 5, 007: 1}\nnever:\n  version: [007]\n");
    const { seat_key: seatKey } = await shell.json(
      "mycelium session join --preferences wants.yaml --score db=sqlite:3,postgres:-1 --minimum 4 --json",
    );
    const stored = async () =>
      (await server.call(getPreferences, { room, handle: "builder" }, { seatKey })).preferences;

    expect(await stored()).toEqual({
      scores: { version: { "1.10": 5, "007": 1 }, db: { sqlite: 3, postgres: -1 } },
      never: { version: ["007"] },
      minimum: 4,
    });
    await shell.ok("mycelium session join --rank db=sqlite,postgres --priorities db");
    expect(await stored()).toEqual({ ranking: { db: ["sqlite", "postgres"] }, priorities: ["db"] });
    await shell.ok("mycelium negotiate prefer --never db=postgres");
    expect(await stored()).toEqual({ never: { db: ["postgres"] } });
  });

  it("goes on awaiting and watching through a kill and a restart", async () => {
    const { shell, seatRival } = await openWithRival();
    await shell.ok("mycelium session join");
    expect(await shell.json("mycelium session await --timeout 0")).toMatchObject({
      type: "waiting",
      waiting_for: ["rival"],
    });
    const waiting = shell.start("exec mycelium session await");
    const watch = shell.start("exec mycelium watch");
    await expect.poll(() => waiting.output.stderr).toContain("Waiting for rival");
    await expect.poll(() => watch.output.stderr).toContain("Watching");

    await server.kill();
    expect(await shell.run("mycelium room ls")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("mycelium up"),
    });
    await server.restart();
    await seatRival();

    const { code, stdout } = await waiting.ended;
    expect([code, JSON.parse(stdout)]).toMatchObject([0, { type: "tick", round: 1 }]);
    await expect.poll(() => watch.output.stdout).toContain("rival joined");
  });
});
