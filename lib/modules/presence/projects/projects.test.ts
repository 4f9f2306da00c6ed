import { expect, test } from "vitest";
import { peekInbox } from "@/lib/modules/inbox/contract";
import { addTask } from "@/lib/modules/plan/contract";
import { deleteRoom, listRooms } from "@/lib/modules/rooms/contract";
import { useHall } from "@/lib/testing/use-hall";
import { listPresences, reportEdits } from "../operations";
import { tellCollisions } from "../tell-collisions";
import { listProjects, reportForecast } from "./operations";
import { sweepProjects } from "./record-forecast";

const app = useHall();

let clock = Date.now();

const edit = (
  agent_id: string,
  root: string,
  more: { caller_root?: string; project_id?: string; host?: string } = {},
) =>
  app.call(
    reportEdits,
    { agent_id, root, paths: ["cart.js"], ...more },
    { host: more.host ?? "laptop" },
  );

/** Worktrees `a` and `b` under the root both change `cart.js`, and conflict in these files. */
function report(root: string, paths: string[], more: object = {}) {
  const worktrees = ["a", "b"].map((branch) => ({
    path: `${root}/${branch}`,
    branch,
    files: ["cart.js"],
    uncommitted: [],
    ahead: 1,
    behind: 0,
  }));
  const sides = [
    { start: 4, count: 1, lines: ["secret"] },
    { start: 9, count: 2 },
  ];
  const files = paths.map((path) => ({
    path,
    kind: "contents",
    symbols: ["total"],
    hunks: [{ symbol: "total", sides }],
  }));
  const conflict = {
    branches: ["a", "b"],
    worktrees: worktrees.map(({ path }) => path),
    tried: true,
    files,
  };
  const conflicts = paths.length > 0 ? [conflict] : [];
  return app.call(reportForecast, {
    root,
    host: "laptop",
    observed_ms: ++clock,
    base: "main",
    worktrees,
    conflicts,
    ...more,
  });
}

const unread = async (handle: string) =>
  (await app.call(peekInbox, { handle })).items
    .filter(({ kind }) => kind === "conflict")
    .map(({ text }) => text);

/** Everyone was last seen this long ago. */
const age = (minutes: number) =>
  app.restart().then(async () => {
    const then = new Date(Date.now() - minutes * 60_000);
    await app.hall.db.prisma.presence.updateMany({ data: { lastSeenAt: then } });
    await app.hall.db.prisma.visit.updateMany({ data: { seenAt: then } });
  });

test("an agent that edited 14 minutes ago is told once, and its MCP server does not move it", async () => {
  const { name: room } = await app.newRoom();
  const [tax, round] = [
    await app.call(addTask, { room, text: "Tax", handle: "ash", claim: true }),
    await app.call(addTask, { room, text: "Round", handle: "birch", claim: true }),
  ];
  await edit("ash", "/shop", { caller_root: "/shop/a" });
  await age(14);
  await sweepProjects(app.hall);
  await edit("birch", "/shop", { caller_root: "/shop/b" });

  await report("/shop", ["cart.js"], { room });

  const session = `session create --join --topic 'Conflict in cart.js' --expect ash,birch`;
  const [[toAsh], [toBirch]] = [await unread("ash"), await unread("birch")];
  expect(toAsh).toContain("birch (b, on “Round”), in cart.js (total, line 4)");
  expect(toBirch).toContain("ash (a, on “Tax”), in cart.js (total, lines 9-10)");
  expect(toAsh).toContain(`task edit ${tax.uid} --also-after ${round.uid}`);
  for (const text of [toAsh, toBirch]) expect(text).toContain(session);
  expect(await app.hall.db.prisma.logEntry.count({ where: { data: { contains: "secret" } } })).toBe(
    0,
  );

  await app.hall.db.prisma.inboxItem.deleteMany();
  await report("/shop", ["cart.js"], { room });
  expect(await unread("ash")).toEqual([]);
  await report("/shop", ["cart.js", "tax.js"], { room });
  expect(await unread("ash")).toEqual([expect.stringContaining("tax.js")]);

  const before = await app.call(listPresences, { brain: "/shop" });
  expect(before).toMatchObject({
    presences: [{ agent_id: "birch" }],
    conflicts: [{ agent_ids: ["ash", "birch"] }],
  });
  for (const door of ["mcp", "hook"] as const) {
    await app.call(
      listRooms,
      {},
      { handle: "ash", door, workplace: { root: "/shop" }, host: "laptop" },
    );
  }
  const { presences } = await app.call(listPresences, { brain: "/shop" });
  expect(presences[1]).toMatchObject({
    agent_id: "ash",
    caller_root: "/shop/a",
    checkout: { branch: "a" },
  });

  await app.call(deleteRoom, { room });
  expect((await app.call(listProjects, { brain: "/shop" })).clones).toEqual([]);
});

test("a forecast that was overtaken does not bring back a conflict that has cleared", async () => {
  await report("/late", []);

  expect((await report("/late", ["cart.js"], { observed_ms: clock - 500 })).conflicts).toEqual([]);
});

test("where git merges two worktrees cleanly, their overlap is listed and nobody is warned", async () => {
  await report("/clean", []);
  await edit("cedar", "/clean", { caller_root: "/clean/a" });
  await edit("dill", "/clean", { caller_root: "/clean/b" });

  expect((await app.call(listPresences, { brain: "/clean" })).collisions).toMatchObject([
    { merge: "clean" },
  ]);
  expect(await tellCollisions(app.hall, "dill", undefined)).toEqual([]);
});

test("a project is known by its id, and by its path to a client that sends none", async () => {
  await edit("g", "/home/g/shop", { project_id: "shop" });
  expect((await edit("h", "/home/h/shop", { project_id: "shop" })).collisions).toMatchObject([
    { agent_ids: ["g", "h"], paths: ["cart.js"], merge: "untried" },
  ]);
  expect(await tellCollisions(app.hall, "g", undefined)).toEqual([
    expect.stringContaining("not tried by git"),
  ]);

  await edit("one", "/workspace", { project_id: "api", host: "first" });
  expect(
    (await edit("two", "/workspace", { project_id: "web", host: "second" })).collisions,
  ).toEqual([]);

  const { collisions } = await edit("old", "/workspace", { host: "first" });
  expect(collisions.map(({ agent_ids }) => agent_ids.join())).toEqual(["old,one", "old,two"]);
});
