import fs from "node:fs";
import path from "node:path";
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
import { useHall } from "@/lib/testing/use-hall";
import { renewClaims, sweepClaims } from "./claim-lifetime";
import { findClaimedTasks } from "./claims";
import {
  addTask,
  claimNextTask,
  claimTask,
  getPlan,
  releaseTask,
  setPlanTitle,
  toggleTask,
} from "./operations";

const app = useHall();

async function planRoom(tasks?: string | Buffer) {
  const room = await app.newRoom();
  if (tasks !== undefined) putFile(room, "plan/tasks.md", tasks);
  const call = (operation, input = {}) => app.call(operation, { room: room.name, ...input });
  const holders = async () =>
    (await call(getPlan)).tasks
      .filter((task) => task.claimed_by)
      .map((task) => `${task.id} ${task.claimed_by}`);
  const expireIn = (ms) =>
    app.hall.db.prisma.claim.updateMany({
      where: { roomId: room.id },
      data: { expiresAt: new Date(Date.now() + ms) },
    });
  return { room, call, holders, expireIn };
}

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
