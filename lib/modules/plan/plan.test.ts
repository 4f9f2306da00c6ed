import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { describe, expect, test } from "vitest";
import {
  eventually,
  published,
  putFile,
  readBytes,
  readText,
  SAVED_AS,
  write,
} from "@/lib/modules/memory/testing/room-files";
import { withMemoryFiles } from "@/lib/modules/memory";
import { useHall } from "@/lib/testing/use-hall";
import { renewClaims, sweepClaims } from "./claim-lifetime";
import { findClaimedTasks } from "./claims";
import {
  addTask,
  blockTask,
  describeJournalEntry,
  dropTask,
  importTasks,
  editTask,
  getTask,
  listReadyTasks,
  noteTask,
  setLanded,
  unblockTask,
  claimNextTask,
  claimTask,
  getPlan,
  releaseTask,
  setPlanTitle,
  toggleTask,
} from "./contract";
import { blockTask as blockWithKey, unblockTask as unblockWithKey } from "./index";
import { openPlanRoom } from "./testing/plan-room";

const app = useHall();

const planRoom = (tasks?: string | Buffer) => openPlanRoom(app, tasks);

describe("the plan", () => {
  test("is the title and the checklists of the other files, with lines counted in the body", async () => {
    const { room, call } = await planRoom("---\nowner: ops\n---\n# Now\n\n- [x] one\n- [ ] two\n");
    putFile(room, "plan/title.md", "\n# Ship it\n- [ ] not a task\n");
    putFile(room, "plan/old/archive.md", "- [ ] not in the plan\n");
    await write(app, room, "plan/later", "- [ ] three");

    expect(await call(getPlan)).toMatchObject({
      title: "Ship it",
      files: [
        { slug: "later", title: "later", content: "- [ ] three" },
        { slug: "tasks", title: "Now" },
      ],
      tasks: [{ id: "later:1" }, { id: "tasks:3", done: true }, { id: "tasks:4", text: "two" }],
      open_count: 2,
      done_count: 1,
    });
  });

  test("gets a new title without losing the rest of the title's file", async () => {
    const { room, call } = await planRoom();
    expect((await call(getPlan)).title).toBeNull();
    expect(await call(setPlanTitle, { text: "---" })).toEqual({ title: "---" });

    putFile(room, "plan/title.md", "# Old\r\n\r\nWhy we are here.\r\n");
    expect(await call(setPlanTitle, { text: "#1: DB" })).toEqual({ title: "#1: DB" });
    expect(readText(room, "plan/title.md")).toBe("# #1: DB\r\n\r\nWhy we are here.\r\n");
  });

  test("announces an edit by hand", async () => {
    const { room } = await planRoom("- [ ] one\n");
    await eventually(async () =>
      expect(await published(app, room, "plan_changed")).not.toEqual([]),
    );
  });
});

describe("adding tasks", () => {
  test("three clients adding ten each at once make thirty, each with the id that it was given", async () => {
    const { call } = await planRoom();
    const added = await Promise.all(
      Array.from({ length: 30 }, (_, n) => call(addTask, { text: `task ${n}` })),
    );
    expect(added.sort((a, b) => a.line - b.line)).toMatchObject((await call(getPlan)).tasks);
  });

  test.each(Object.entries(SAVED_AS))("a file saved with %s only grows", async (_name, save) => {
    const { room, call } = await planRoom(save("# Café\n\n- [ ] one"));
    const { id, uid } = await call(addTask, { text: "two" });
    expect(id).toBe("tasks:4");
    expect(readBytes(room, "plan/tasks.md")).toEqual(
      save(`# Café\n\n- [ ] one\n- [ ] two <!-- ${uid} -->\n`),
    );
  });

  test.each([{ text: "a\n- [x] b" }, { slug: "title" }, { slug: "../x" }, { slug: "a/b" }])(
    "%j is refused",
    async (input) => {
      const { call } = await planRoom();
      await expect(call(addTask, { text: "a", ...input })).rejects.toMatchObject({ status: 422 });
    },
  );
});

describe("ticking", () => {
  test.each(Object.entries(SAVED_AS))(
    "changes one character of a file saved with %s",
    async (_name, save) => {
      const text = (mark) =>
        `---\ntags: [a]\n---\n- [X] Café [1]\n  - [${mark}] see [x](y)\n- [ ] end`;
      const { room, call } = await planRoom(save(text(" ")));

      expect(await call(toggleTask, { id: "tasks:2" })).toMatchObject({ done: true });
      expect(await call(toggleTask, { id: "tasks:2", done: true })).toMatchObject({ done: true });
      expect(readBytes(room, "plan/tasks.md")).toEqual(save(text("x")));
      await call(toggleTask, { id: "tasks:2" });
      expect(readBytes(room, "plan/tasks.md")).toEqual(save(text(" ")));
    },
  );

  test("a task that has moved is refused with its new id", async () => {
    const { room, call } = await planRoom("- [ ] new\n- [ ] mine\n");
    for (const id of ["tasks:1", "tasks:9"]) {
      await expect(call(toggleTask, { id, expect_text: "mine" })).rejects.toMatchObject({
        status: 409,
        fields: { id: "tasks:2" },
      });
    }
    await expect(call(toggleTask, { id: "tasks:1", expect_text: "gone" })).rejects.toMatchObject({
      status: 409,
    });
    await expect(call(toggleTask, { id: "tasks:9" })).rejects.toMatchObject({ status: 404 });
    expect(readText(room, "plan/tasks.md")).not.toContain("x");
  });
});

describe("claims", () => {
  test("of eight who claim one task at once, one wins and seven learn who", async () => {
    const { call } = await planRoom("- [ ] one\n");
    const claims = Array.from({ length: 8 }, (_, n) =>
      call(claimTask, { id: "tasks:1", handle: `agent-${n}` }),
    );
    const outcomes = await Promise.allSettled(claims);

    const winners = outcomes.filter(({ status }) => status === "fulfilled");
    expect(winners).toHaveLength(1);
    const refusal = { status: 409, fields: { claimed_by: winners[0].value.claimed_by } };
    expect(outcomes.flatMap(({ reason }) => reason ?? [])).toMatchObject(Array(7).fill(refusal));
  });

  test("next gives each agent a different task that is its own or nobody's", async () => {
    const { call } = await planRoom(
      "- [x] done\n- [ ] @reviewer check\n- [ ] free\n- [ ] for @planner\n",
    );
    const next = async (handle) => (await call(claimNextTask, { handle }))?.text;

    expect((await Promise.all([next("planner"), next("planner")])).sort()).toEqual([
      "for @planner",
      "free",
    ]);
    expect(await next("planner")).toBeUndefined();
    expect(await next("reviewer")).toBe("@reviewer check");
  });

  test("a claim follows its task as lines move, and through the file's absence", async () => {
    const { room, call, holders } = await planRoom("- [ ] one\n- [ ] two\n");
    const { uid } = await call(claimTask, { id: "tasks:2", handle: "mover" });

    putFile(room, "plan/tasks.md", "# Plan\n\n- [ ] two\n- [ ] one\n");
    expect(await holders()).toEqual(["tasks:3 mover"]);
    fs.rmSync(path.join(room.dir, "plan/tasks.md"));
    expect(await holders()).toEqual([]);
    putFile(room, "plan/sprint.md", "- [ ] two\n");
    expect(await holders()).toEqual(["sprint:1 mover"]);
    expect(await findClaimedTasks(app.hall)).toContainEqual({
      room: room.name,
      handle: "mover",
      uid,
      text: "two",
    });
  });

  test("activity renews a claim; silence lets it lapse for good", async () => {
    const { room, call, holders, expireIn } = await planRoom("- [ ] one\n");
    await call(claimTask, { id: "tasks:1", handle: "quiet", ttl_seconds: 600 });
    await expireIn(60_000);
    await renewClaims(app.hall, "quiet");
    const [{ claim_expires_at }] = (await call(getPlan)).tasks;
    expect(Date.parse(claim_expires_at) - Date.now()).toBeGreaterThan(500_000);

    await expireIn(-1);
    await renewClaims(app.hall, "quiet");
    expect(await holders()).toEqual([]);
    const announced = (await published(app, room, "plan_changed")).length;
    await sweepClaims(app.hall);
    expect(await published(app, room, "plan_changed")).toHaveLength(announced + 1);
  });

  test("an agent that finishes a task now held by another is told so", async () => {
    const { call, holders, expireIn } = await planRoom("- [ ] one\n");
    await call(claimTask, { id: "tasks:1", handle: "planner" });
    await expireIn(-1);
    await call(claimTask, { id: "tasks:1", handle: "reviewer" });

    expect(await call(toggleTask, { id: "tasks:1", done: true, handle: "planner" })).toMatchObject({
      done: true,
      claimed_by: "reviewer",
      warning: expect.stringContaining("reviewer"),
    });
    await expect(call(claimTask, { id: "tasks:1", handle: "planner" })).rejects.toMatchObject({
      status: 409,
    });
    await call(toggleTask, { id: "tasks:1", done: false });
    expect(await holders()).toEqual([]);
  });

  test("only the holder or the owner releases a claim", async () => {
    const { call, holders } = await planRoom("- [ ] one\n");
    for (const handle of ["planner", undefined]) {
      await call(claimTask, { id: "tasks:1", handle: "planner" });
      await expect(call(releaseTask, { id: "tasks:1", handle: "reviewer" })).rejects.toMatchObject({
        status: 409,
        fields: { claimed_by: "planner" },
      });
      expect(await call(releaseTask, { id: "tasks:1", handle })).toMatchObject({
        claimed_by: null,
      });
      expect(await holders()).toEqual([]);
    }
  });
});

describe("a task's identity", () => {
  test("a positional id is refused once the caller's claim has moved from it", async () => {
    const { call, save, read } = await planRoom("- [ ] mine\n");
    const { uid } = await call(claimTask, { id: "tasks:1", handle: "bob" });
    save("- [ ] new\n- [ ] mine\n");

    await expect(call(toggleTask, { id: "tasks:1", handle: "bob" })).rejects.toMatchObject({
      status: 409,
      fields: { uid },
    });
    await call(toggleTask, { id: uid, handle: "bob" });
    expect(read()).toBe("- [ ] new\n- [x] mine\n");
  });

  test("a twin that slides under an id is not ticked", async () => {
    const twins = "# API\n- [ ] Write tests\n# Web\n- [ ] Write tests\n";
    const { call, save } = await planRoom(twins);
    const { uid } = await call(claimTask, { id: "tasks:4", handle: "bob" });
    save(`Two more\n\n${twins}`);

    const request = { id: "tasks:4", expect_text: "Write tests", handle: "bob" };
    await expect(call(toggleTask, request)).rejects.toMatchObject({
      fields: { uid, id: "tasks:6" },
    });
  });

  test("a task that another replaces is removed, and the change names its holder", async () => {
    const { call, save, holders, lastChange } = await planRoom("- [ ] Add tests\n");
    const { uid } = await call(claimTask, { id: "tasks:1", handle: "bob" });
    save("- [ ] Add payment retry logic and tests @zoe\n");

    expect(await holders()).toEqual([]);
    expect(await lastChange()).toMatchObject({
      tasks: [{ kind: "removed", uid, holder: "bob" }, { kind: "added" }],
      ready: [{ owners: ["zoe"] }],
    });
    await expect(call(toggleTask, { id: "tasks:1", handle: "bob" })).rejects.toMatchObject({
      fields: { code: "task_removed" },
    });
  });

  test("written uids, order and priority come back from the files alone", async () => {
    const first = await planRoom("- [ ] Typed by hand\n");
    await first.call(addTask, {
      text: "Later",
      after: ["tasks:1"],
      priority: "high",
      steps: ["One"],
    });
    const facts = ({ uid, after, priority, parent, state }) => ({
      uid,
      after,
      priority,
      parent,
      state,
    });

    const clone = await planRoom(first.read());
    expect((await clone.list()).map(facts)).toEqual((await first.list()).map(facts));
    expect((await clone.list()).map(({ state }) => state)).toEqual(["ready", "waiting", "waiting"]);
  });
});

describe("what is ready", () => {
  test("names the end of a chain, and a holder that has gone silent, with the way past it", async () => {
    const { call } = await planRoom("- [ ] T1 a\n- [ ] T2 b (after T1)\n- [ ] T3 c (after T2)\n");
    const { uid } = await call(releaseTask, { id: "T1", to: "gone" });
    const expiresAt = new Date(Date.now() + 1_500_000);
    await app.hall.db.prisma.claim.updateMany({ where: { uid }, data: { expiresAt } });

    expect((await call(listReadyTasks, { handle: "bob" })).why_none).toBe(
      `Open tasks: 2 waiting on ${uid}; 1 claimed by gone (${uid}, silent for 5m).`,
    );
    await expect(call(claimTask, { id: uid, handle: "bob" })).rejects.toThrow(
      new RegExp(`silent for 5m.*release ${uid} --force --to bob`),
    );
    expect((await call(getTask, { id: uid })).warning).toBe("gone has been silent for 5m.");
  });
  test("is given by urgency and then by order, and never early", async () => {
    const { call, next } = await planRoom(
      "- [ ] T1 a\n- [ ] T2 b !urgent (after T1)\n- [ ] T3 c !low\n- [/] T4 d !high\n- [-] T5 e\n",
    );
    expect((await next("ana")).title).toBe("T4 d");
    expect(await next("ana")).toMatchObject({ title: "T1 a", holding: [{ title: "T4 d" }] });
    expect((await next("bob")).title).toBe("T3 c");
    expect(await next("bob")).toBeUndefined();
    expect((await call(listReadyTasks, { handle: "bob" })).why_none).toMatch(
      /1 waiting on t-.*2 claimed by ana/,
    );

    expect(await call(toggleTask, { id: "T1", next: true, handle: "ana" })).toMatchObject({
      ready: [{ title: "T2 b" }],
      next: { title: "T2 b", claimed_by: "ana", comes_after: [{ done_by: "ana" }] },
    });
  });

  test("a claim covers the steps that name no owner", async () => {
    const { call, next } = await planRoom(
      "- [ ] parent\n  - [ ] one\n  - [ ] two\n  - [ ] three @cy\n",
    );
    const given = [await next("ana"), await next("bob"), await next("cy")];
    expect(given.map((task) => task?.title)).toEqual(["parent", undefined, "three"]);

    const { warning } = await call(toggleTask, { id: given[0].uid, handle: "ana" });
    expect(warning).toContain(given[0].steps[0].uid);
    expect(await next("bob")).toBeUndefined();
  });

  test("a name in mid-sentence keeps a task only if it is somebody's", async () => {
    const { call, next } = await planRoom(
      "- [ ] Ask @zoe about it\n- [ ] Add @Transactional to orders\n",
    );
    await call(noteTask, { id: "tasks:1", text: "Here", handle: "zoe" });
    expect((await next("bob")).id).toBe("tasks:2");
    expect((await next("zoe")).id).toBe("tasks:1");
  });

  test("an agent gets what it gave up only after everything else", async () => {
    const { call, next } = await planRoom("- [ ] hard !high\n- [ ] easy\n");
    const given = [];
    for (let turn = 0; turn < 4; turn++) {
      const { uid, title } = await next("bob");
      await call(releaseTask, { id: uid, handle: "bob" });
      given.push(title);
    }
    expect(given).toEqual(["hard", "easy", "hard", "easy"]);
  });

  test("a waiting task can be claimed by name, and a drop frees it", async () => {
    const { call, read } = await planRoom(
      "- [ ] T1 a\n- [ ] T2 b (after T1)\n- [ ] T3 c (after T1)\n",
    );
    expect((await call(claimTask, { id: "T2", handle: "bob" })).warning).toContain("waiting");
    expect(await call(dropTask, { id: "T1" })).toMatchObject({
      state: "dropped",
      ready: [{ title: "T3 c" }],
    });
    expect(read()).toContain("- [-] T1 a\n");
    expect(await call(getPlan)).toMatchObject({ open_count: 2, done_count: 0 });
  });

  test("a cycle is refused from a call, and typed faults are warnings", async () => {
    const { room, call, read, save, warnings } = await planRoom(
      "- [ ] T1 a\n- [ ] T2 b (after T1)\n",
    );
    const before = read();
    for (const id of ["T1", "T2"]) {
      await expect(call(editTask, { id: "T1", after: [id] })).rejects.toMatchObject({
        fields: { code: "task_cycle" },
      });
    }
    expect(read()).toBe(before);

    save("- [ ] T1 a (after T2)\n- [ ] T2 b (after T1, T9)\n\n-[ ] typo\n");
    putFile(room, "plan/001-login/tasks.md", "- [ ] hidden\n");
    expect((await warnings()).map(({ message }) => message)).toEqual([
      expect.stringContaining("T1 → T2 → T1"),
      expect.stringContaining("T9"),
      expect.stringContaining("-[ ] typo"),
      expect.stringContaining("plan/001-login/tasks.md"),
    ]);
  });

  test("a file past the limit is reported, holds back what waits on it, and returns whole", async () => {
    const { room, call, save, list, next, warnings } = await planRoom("- [ ] T1 first\n");
    putFile(room, "plan/later.md", "- [ ] second (after T1)\n");
    const uids = (await list()).map(({ uid }) => uid);

    save(`- [ ] T1 first\n${"prose ".repeat(200_000)}`);
    const unreadable = { kind: "unreadable", message: expect.stringMatching(/tasks\.md.*1 MB/) };
    expect(await warnings()).toContainEqual(unreadable);
    expect(await next("bob")).toBeUndefined();
    expect((await call(listReadyTasks)).warnings).toContainEqual(unreadable);

    save("- [ ] T1 first\n");
    expect((await list()).map(({ uid }) => uid)).toEqual(uids);
  });
});

describe("working on a task", () => {
  test("an edit changes what it is given, and nothing else", async () => {
    const { call, read } = await planRoom(
      "- [ ] T1 a\n- [ ] T2 b @ana !high (after T1)\n  Old.\n  - [x] one\n",
    );
    const { uid, steps } = await call(editTask, {
      id: "T2",
      text: "c",
      details: "New.",
      steps: ["one", "two"],
    });
    expect(read()).toBe(
      `- [ ] T1 a\n- [ ] T2 c @ana !high (after T1) <!-- ${uid} -->\n  New.\n  - [x] one\n  - [ ] two <!-- ${steps[1].uid} -->\n`,
    );

    const plain = await call(editTask, { id: uid, after: [], priority: "normal", owner: "" });
    expect(plain).toMatchObject({ text: "T2 c", details: "New.", state: "ready" });
    await expect(
      call(editTask, { id: uid, details: "Mine", expect_details: "Old." }),
    ).rejects.toMatchObject({ status: 409 });
  });

  test("its journal and evidence tell who did what", async () => {
    const { call, expireIn } = await planRoom();
    const { uid: id } = await call(addTask, { text: "Migrate", claim: true, handle: "ana" });
    await call(noteTask, { id, text: "Half done", handle: "ana" });
    await call(releaseTask, { id, to: "bob", note: "Yours", handle: "ana" });
    await expect(call(releaseTask, { id, expect_holder: "ana" })).rejects.toMatchObject({
      status: 409,
    });
    await expireIn(-1);
    await call(claimTask, { id, handle: "cy" });
    await call(toggleTask, {
      id,
      handle: "cy",
      note: "Green",
      branch: "migrate",
      commit: "abc1234",
    });
    expect(await call(getTask, { id })).toMatchObject({
      done_by: "cy",
      branch: "migrate",
      landed: null,
    });

    await call(setLanded, { commits: ["abc1234"] });
    const { journal, landed } = await call(getTask, { id });
    expect(landed).toBe(true);
    expect(journal.map(describeJournalEntry)).toEqual([
      "ana added it",
      "ana claimed it",
      "ana: Half done",
      "ana handed it to bob: Yours",
      "bob's claim lapsed",
      "cy claimed it",
      "cy ticked it: Green",
    ]);
    expect(await call(toggleTask, { id })).toMatchObject({ done_by: null, commit: null });
  });

  test("a block keeps it from next, and a question also keeps its holder", async () => {
    const { room, call, next, holders, expireIn, lastChange } = await planRoom("- [ ] one\n");
    const { uid: id } = await call(blockTask, { id: "tasks:1", reason: "No key" });
    expect(await next("bob")).toBeUndefined();
    await call(unblockTask, { id });
    expect((await lastChange()).ready).toMatchObject([{ uid: id }]);

    await next("bob");
    await blockWithKey(app.hall, room, { id, actor: "bob", key: "question", reason: "Which key?" });
    await expireIn(-1);
    await sweepClaims(app.hall);
    const answered = await unblockWithKey(app.hall, room, {
      id,
      actor: "owner",
      key: "question",
      note: "Test",
    });
    expect(answered.state).toBe("claimed");
    expect(await holders()).toEqual(["tasks:1 bob"]);
  });
});

describe("an import", () => {
  async function importTwice(files: Record<string, string>, more = {}) {
    const { call, list, room } = await planRoom();
    const input = {
      name: "001-login",
      files: Object.entries(files).map(([path, text]) => ({ path, text })),
      ...more,
    };
    const report = await call(importTasks, input);
    const tasks = await list();
    expect(await call(importTasks, input)).toMatchObject({ added: 0, existing: report.added });
    expect(await list()).toEqual(tasks);

    const titleOf = (uid) => tasks.find((task) => task.uid === uid).title;
    const lines = tasks.map(({ title, state, priority, after, parent }) =>
      [parent ? ">" : priority, title, state, ...after.map(titleOf)].join(" "),
    );
    return { room, tasks, lines, lost: report.not_carried.map(({ what }) => what).join("\n") };
  }

  const SPEC =
    "## Setup\n\nWhy.\n\n- [X] T1 a\n- [ ] T2 [P] b\n- [ ] T3 [P] c\n\n## Build\n\n- [ ] T4 d (depends on T2)\n\n- [P] tasks = apart\n";

  test("of a checklist keeps the whole document", async () => {
    const { room, lines, lost } = await importTwice({ "tasks.md": SPEC });
    expect(lines).toEqual([
      "normal T1 a done",
      "normal T2 [P] b ready",
      "normal T3 [P] c ready",
      "normal T4 d waiting T2 [P] b",
    ]);
    expect(readText(room, "plan/001-login.md").replace(/ <!--.*-->/g, "")).toContain(SPEC);
    expect(lost).toContain("[P]");
  });

  test("in order makes each task wait, but not on its parallel neighbour", async () => {
    const { lines } = await importTwice({ "tasks.md": SPEC }, { in_order: true });
    expect(lines.slice(2)).toEqual([
      "normal T3 [P] c ready T1 a",
      "normal T4 d waiting T2 [P] b T3 [P] c",
    ]);
  });

  test("of a Backlog.md folder keeps order, priority, criteria and state", async () => {
    const file = (id, fields, body = "") =>
      `---\nid: ${id}\ntitle: Do ${id}\n${fields}\n---\n${body}`;
    const { lines, tasks, lost } = await importTwice({
      "tasks/a.md": file(
        "BACK-10",
        "status: In Progress\nassignee: @ana\npriority: high\ndependencies:\n  - task-02\n  - task-99",
        "## Description\n\nWhy.\n\n## Acceptance Criteria\n<!-- AC:BEGIN -->\n- [x] #1 Fast\n- [ ] #2 Safe\n<!-- AC:END -->\n",
      ),
      "tasks/b.md": file("BACK-10.1", "status: To Do\nparent_task_id: BACK-10"),
      "completed/c.md": file("BACK-2", "status: Done"),
      "drafts/d.md": file("DRAFT-1", "status: To Do"),
      "archive/tasks/e.md": "",
    });
    expect(lines).toEqual([
      "normal Do BACK-2 done",
      "high Do BACK-10 waiting Do BACK-2 Do BACK-10.1",
      "> Fast done",
      "> Safe waiting",
      "normal Do BACK-10.1 ready Do BACK-2",
      "normal Do DRAFT-1 blocked",
    ]);
    expect(tasks[1].details).toBe("Why.\n\nImported from BACK-10.");
    expect(lost).toMatch(/assignee[^]*archive[^]*not in the source[^]*In Progress/);
  });

  test("of a Beads export breaks cycles and names the lines that it could not read", async () => {
    const on = (depends_on_id, type = "blocks") => ({ dependencies: [{ depends_on_id, type }] });
    const beads = [
      { id: "bd-1", title: "One", priority: 0, acceptance_criteria: "- Fast", ...on("bd-2") },
      { id: "bd-2", title: "Two", priority: 4, status: "open", ...on("bd-1") },
      { id: "bd-3", title: "Three", status: "closed", ...on("bd-1", "related") },
      { id: "bd-4", title: "Four", status: "deferred" },
    ];
    const text = `${beads.map((bead) => JSON.stringify(bead)).join("\r\n")}\r\n{"id":`;
    const { lines, lost } = await importTwice({ "issues.jsonl": text });
    expect(lines).toEqual([
      "urgent One waiting Two",
      "> Fast waiting",
      "low Two ready",
      "normal Three done",
      "normal Four blocked",
    ]);
    expect(lost).toMatch(/not an issue[^]*related[^]*cycle/);
  });
});

test(
  "five agents finish 200 tasks, none early or twice, while a person edits the file",
  { timeout: 180_000 },
  async () => {
    const dice = new fc.Random(xoroshiro128plus(Number(process.env.SEED ?? 1)));
    const pick = (count: number) => dice.nextInt(0, count - 1);
    const needs = Array.from({ length: 200 }, (_, n) =>
      Array.from({ length: n && pick(3) }, () => pick(n)),
    );
    const { room, call, list, save, read, next } = await planRoom(
      needs
        .map((earlier, n) => {
          const after = earlier.length > 0 ? ` (after T${earlier.join(", T")})` : "";
          const uid = pick(2) ? ` <!-- t-${String(n).padStart(5, "0")} -->` : "";
          return `- [ ] T${n} Build part ${n}${["", " !high", " !low"][pick(3)]}${after}${uid}\n`;
        })
        .join(""),
    );
    const numberOf = (text: string) => Number(/T(\d+)/.exec(text)![1]);
    const uids = new Map((await list()).map(({ text, uid }) => [numberOf(text), uid]));
    const finishers = new Map<number, string>();
    const given = new Set<number>();

    // The lock only keeps this save from undoing a tick. The Hall finds the edit on the disk.
    const edit = () =>
      withMemoryFiles(app.hall, room, async () => {
        const lines = read().trimEnd().split("\n");
        for (let moves = 0; moves < 3; moves++) {
          const [line] = lines.splice(pick(lines.length), 1);
          const reworded = line.replace(/(part \d+)( \w+)?/, `$1 ${["soon", "well"][pick(2)]}`);
          lines.splice(pick(lines.length), 0, pick(2) ? reworded : line);
        }
        save(`${lines.join("\n")}\n`);
      });

    async function work(handle: string) {
      while (given.size < needs.length) {
        const task = await next(handle);
        if (!task) continue;
        const n = numberOf(task.text);
        expect(given.has(n), `T${n} was given twice`).toBe(false);
        given.add(n);
        for (const earlier of needs[n]) expect(read()).toContain(`[x] T${earlier} `);
        if (pick(4) === 0) await edit();

        const finish = (id) => call(toggleTask, { id, handle, done: true });
        const done = await finish(pick(2) ? task.uid : task.id).catch((refusal) => {
          expect(refusal).toMatchObject({ status: 409, fields: { uid: task.uid } });
          return finish(task.uid);
        });
        expect([numberOf(done.text), done.warning]).toEqual([n, undefined]);
        finishers.set(n, handle);
      }
    }
    await Promise.all(["ana", "bob", "cy", "dan", "eve"].map(work));

    const tasks = await list();
    expect(new Map(tasks.map(({ text, done_by }) => [numberOf(text), done_by]))).toEqual(finishers);
    expect(new Map(tasks.map(({ text, uid }) => [numberOf(text), uid]))).toEqual(uids);
  },
);
