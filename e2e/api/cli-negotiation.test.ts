import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { addTask, getPlan, toggleTask } from "@/lib/modules/plan/contract";
import {
  getPreferences,
  getSession,
  joinSession,
  replyToTick,
  spawnSession,
} from "@/lib/modules/sessions/contract";
import { enterRoom, type Shell } from "../support/cli";
import { useServer } from "../support/use-server";

const server = useServer();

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
  const { shell, room } = await enterRoom(server);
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
  await expect.poll(() => watch.output.stdout).toContain("50% sure; 67% of them gave way");
  expect(watch.output.stdout.match(/Round 2: planner offers api=rest/g)).toHaveLength(1);
});

it("settles a decision in two calls a seat, also when both run the same create", async () => {
  const { shell } = await enterRoom(server);
  const position = `${"The cache must stay warm. ".repeat(30)}Never flush it.`;
  shell.write("agenda.yaml", "helper:\n  shared: One parse(), in util.py\n  own:\n");
  const both = (words: string) =>
    Promise.all(["ash", "birch"].map((seat) => shell.ok(`mycelium ${words} -H ${seat}`)));

  const ticks = await both(
    `session create --join --agenda agenda.yaml --expect ash,birch -m "${position}" ` +
      '-p helper=shared --task "helper=shared: Write parse() @birch"',
  );
  for (const tick of ticks) {
    expect(tick).toContain("  - shared: One parse(), in util.py\n    - task: Write parse() @birch");
  }
  for (const outcome of await both("negotiate respond accept --wait --confidence 0.9")) {
    expect(outcome).toContain("The agreement is genuine: on average the seats are 90% sure");
  }
  expect(await shell.ok("mycelium session status")).not.toContain("mpc");
  const shown = await shell.ok("mycelium session show");
  expect(shown).toContain(position);
  expect(shown).toContain("One parse(), in util.py");
});

async function openWithRival() {
  const { shell, room } = await enterRoom(server);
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
