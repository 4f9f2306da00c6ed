import { expect, test } from "vitest";
import { sweep } from "@/lib/host/sweeper";
import { listMessages, postMessage, setEventStatus } from "@/lib/modules/messages/contract";
import { getDigest, getOverview, markDigestRead } from "@/lib/modules/overview/contract";
import {
  addTask,
  claimTask,
  getPlan,
  getTask,
  listPlanChanges,
  releaseTask,
  setLanded,
  toggleTask,
} from "@/lib/modules/plan/contract";
import { writeMemories } from "@/lib/modules/memory/contract";
import { listPresences } from "@/lib/modules/presence/contract";
import { spawnSession } from "@/lib/modules/sessions/contract";
import { useHall } from "@/lib/testing/use-hall";
import { describeItem } from "./item";
import { type Call, collectNotices } from "./notices";
import {
  answerQuestion,
  askQuestion,
  dismissItems,
  getBriefing,
  getQuestion,
  peekInbox,
  takeInbox,
} from "./operations";

const app = useHall();

const AT_TERMINAL = { handle: "julia", isPerson: true, door: "cli" } as const;
const IN_BROWSER = { isPerson: true, door: "ui" } as const;

async function roomWith(...handles: string[]) {
  const { name: room } = await app.newRoom();
  for (const handle of handles) await app.call(getPlan, { room }, { handle });
  return room;
}

const say = (room: string, sender_handle: string, content: string, recipient_handle?: string) =>
  app.call(postMessage, { room, sender_handle, content, recipient_handle });
const notices = (handle: string, call: Call = { operation: getPlan }) =>
  collectNotices(app.hall, { handle, door: "cli", signal: app.hall.closing }, call);
const take = async (handle: string, timeout_s = 0) =>
  (await app.call(takeInbox, { handle, timeout_s }, { door: "cli" })).items;
const waitingIn = async (room: string, handle = "owner") =>
  (await app.call(getOverview, { handle }, IN_BROWSER)).waiting.filter(
    (item) => item.room === room,
  );

test("the person is one person, under any name, in the browser and at the terminal", async () => {
  const room = await roomWith();
  await say(room, "payer", "@Julia, before you ever called");
  await app.call(getPlan, { room }, AT_TERMINAL);
  await waitingIn(room, "Jools");
  for (const to of ["Owner", "@owner", "human"]) await say(room, "payer", `To ${to}`, to);
  await say(room, "payer", "@owner @julia @jools once");
  for (const sender_handle of ["owner", "julia", "Jools"]) {
    const concern = { message_type: "event", metadata: { kind: "concern" } } as const;
    await app.call(postMessage, { room, sender_handle, content: "My own", ...concern });
  }

  const [newest, ...others] = await waitingIn(room);
  expect(others).toHaveLength(4);

  await app.call(dismissItems, { ids: [newest.id] }, IN_BROWSER);
  expect(await take("julia")).toHaveLength(4);
  expect(await waitingIn(room)).toEqual([]);
});

test("a message is not pushed out of the notices by 505 in another room", async () => {
  const [quiet, busy] = [await roomWith("lee"), await roomWith()];
  await say(quiet, "payer", "The key is in the vault", "lee");
  for (let n = 0; n < 505; n++) await say(busy, "chatty", `Line ${n}`);

  expect(await notices("lee")).toEqual([expect.stringContaining("The key is in the vault")]);
});

test("a name that nobody has used gets a warning, with the nearest one", async () => {
  const room = await roomWith("builder", "claude-3fa9");
  const warnings = async (text: string, to?: string) =>
    (await say(room, "scout", text, to)).warnings;

  expect(await warnings("Hi @bilder")).toEqual([expect.stringContaining("Did you mean builder?")]);
  expect(await warnings("Hi", "claude")).toEqual([expect.stringContaining("mean claude-3fa9?")]);
  expect(await warnings("@zzz hi")).toEqual([expect.stringMatching(/^Nobody called zzz.*name\.$/)]);
  expect((await say(room, "human", "@owner help")).warnings?.[0]).toContain("nobody is told");
  for (const text of ["@Builder. Stop", "@types/node is broken", "Add @Transactional", "@all hi"]) {
    expect(await warnings(text)).toBeUndefined();
  }
});

test("messages come whole, however old, and what must be cut stays unread", async () => {
  const [room, other] = [await roomWith(), await roomWith()];
  const texts = [1, 2, 3, 4, 5, 6, 7].map((n) => `${"word ".repeat(52)}DO NOT DROP the table ${n}`);
  for (const text of texts) await say(room, "dba", text, "lee");
  const long = `${"語".repeat(5000)} the end`;
  await say(other, "dba", long, "lee");
  await app.hall.db.prisma
    .$executeRaw`UPDATE messages SET created_at = now() - interval '25 hours'`;
  await app.hall.db.prisma
    .$executeRaw`UPDATE inbox_items SET created_at = now() - interval '25 hours'`;
  await sweep(app.hall);

  const briefing = await app.call(getBriefing, { room, handle: "lee", budget: 20_000 });
  for (const text of texts) expect(briefing.context).toContain(text);
  const brief = await app.call(getBriefing, { room, handle: "lee", budget: 300 });
  expect(brief.context).toMatch(/Left out: unread \(\d more\)\. Run: mycelium inbox/);

  const briefed = { operation: getBriefing, input: { room }, output: briefing };
  expect(await notices("lee", briefed)).toEqual([expect.stringMatching(/語…” .* mycelium inbox$/)]);
  expect(await notices("lee")).toEqual(
    texts.map((text) => `dba wrote to you in ${room}: “${text}”`),
  );
  expect(await notices("lee")).toEqual([]);
  expect(await take("lee")).toMatchObject([{ text: long }]);
});

test("the briefing gives an open concern whole if its budget can, and else the way to the rest", async () => {
  const room = await roomWith();
  const content = `${"word ".repeat(200)}DO NOT DROP the table`;
  const concern = { message_type: "event", metadata: { kind: "concern" } } as const;
  const { id } = await app.call(postMessage, { room, sender_handle: "dba", content, ...concern });
  const brief = async (budget?: number) => (await app.call(getBriefing, { room, budget })).context;

  expect(await brief(20_000)).toContain(content);
  expect(await brief()).toContain(`… (cut) Run: mycelium event show ${id.slice(0, 8)}`);
});

test("a flood fits a header, and a message that was listed is not told again", async () => {
  const room = await roomWith();
  for (let sent = 0; sent < 12; sent++) await say(room, "chatty", "é".repeat(400), "kim");

  const told = await notices("kim");
  expect(encodeURIComponent(JSON.stringify(told)).length).toBeLessThan(7500);
  expect(told.at(-1)).toBe(`${13 - told.length} more items unread. Run: mycelium inbox`);

  const output = await app.call(listMessages, { room });
  expect(await notices("kim", { operation: listMessages, output })).toEqual([]);
});

test("a holder is told who freed or ticked its task, and that its claim lapsed", async () => {
  const room = await roomWith();
  const hold = (text: string, ttl_seconds?: number) =>
    app
      .call(addTask, { room, text, handle: "holder" })
      .then(({ uid: id }) => app.call(claimTask, { room, id, handle: "holder", ttl_seconds }));

  await app.call(releaseTask, { room, id: (await hold("Freed")).uid }, AT_TERMINAL);
  await app.call(toggleTask, { room, id: (await hold("Ticked")).uid }, AT_TERMINAL);
  await app.call(toggleTask, { room, id: (await hold("Own")).uid, handle: "holder" });
  expect((await take("holder")).map(describeItem)).toEqual([
    expect.stringMatching(/^julia freed your task t-.*“Freed”/),
    expect.stringMatching(/^julia ticked your task t-.*“Ticked”/),
  ]);

  await hold("Lapsed", 0.05);
  const { items } = await app.call(peekInbox, { handle: "holder", needs: true, timeout_s: 20 });
  expect(items).toMatchObject([{ text: expect.stringMatching(/“Lapsed”, has lapsed/) }]);

  const { changes } = await app.call(listPlanChanges, { room, limit: 2 });
  expect(changes.flatMap(({ tasks }) => tasks)).toMatchObject([
    { kind: "lapsed" },
    { kind: "claimed" },
  ]);
  const older = await app.call(listPlanChanges, { room, before: changes[1].seq });
  expect(older.changes[0].tasks).toMatchObject([{ kind: "added", text: "Lapsed" }]);
});

test("an idle agent wakes for a task that it could take, and not for another's news", async () => {
  const room = await roomWith("dan", "eve");
  const waiting = take("dan", 30);

  await say(room, "lead", "For Eve", "eve");
  await say(room, "lead", "For nobody in particular");
  await app.call(addTask, { room, text: "Eve's own @eve", handle: "lead" });
  await app.call(addTask, { room, text: "db: postgres (decision abcdef12)", handle: "lead" });
  const held = await app.call(addTask, { room, text: "Held", handle: "eve", claim: true });
  const later = await app.call(addTask, { room, text: "Later", handle: "lead", after: [held.uid] });
  await app.call(releaseTask, { room, id: held.uid, handle: "eve" });
  expect(await waiting).toMatchObject([{ kind: "task_open", task: held.uid, from: "eve" }]);

  await app.call(toggleTask, { room, id: held.uid, handle: "eve" });
  for (const text of ["One", "Two", "Taken"])
    await app.call(addTask, { room, text, handle: "lead" });
  const { tasks } = await app.call(getPlan, { room });
  await app.call(claimTask, { room, id: tasks.at(-1)!.uid, handle: "eve" });
  expect(await notices("dan")).toEqual([
    `Task ${later.uid} in ${room} is open to anyone: “Later” (and 2 more) Run: mycelium plan task next -r ${room}`,
  ]);
  expect(await notices("dan")).toEqual([]);
});

test("a peek uses nothing up and is no sighting, and a caller who has gone takes nothing", async () => {
  const room = await roomWith();
  await say(room, "lead", "First", "sleeper");
  const peek = (known?: string, timeout_s = 0) =>
    app.call(peekInbox, { room, known, timeout_s, needs: true }, { handle: "sleeper" });

  const [first] = (await peek()).items;
  const next = peek(first.id, 30);
  await say(room, "lead", "Second", "sleeper");
  expect((await next).items).toMatchObject([{ text: "Second", kind: "message", from: "lead" }]);
  expect(JSON.stringify(await app.call(listPresences, {}))).not.toContain("sleeper");

  await app.call(takeInbox, { handle: "sleeper" }, { signal: AbortSignal.abort() });
  expect(await take("sleeper")).toHaveLength(2);
});

test("an invitation is said once, with its options, and never to the one who made it", async () => {
  const room = await roomWith();
  const input = {
    room,
    topic: "Cache",
    issues: { cache: ["redis", "none"] },
    expect: ["host", "guest"],
  };
  const output = await app.call(spawnSession, input);

  expect(await notices("host", { operation: spawnSession, input, output })).toEqual([]);
  expect(await notices("host")).toEqual([]);
  expect(await notices("guest")).toEqual([
    expect.stringMatching(/cache: redis \| none\. Run: mycelium session join/),
  ]);
  expect(await notices("guest")).toEqual([]);
});

test("a question blocks its task until one answer, which is told once and kept in the journal", async () => {
  const room = await roomWith();
  const { uid } = await app.call(addTask, {
    room,
    text: "Take payments",
    handle: "asker",
    claim: true,
  });
  const ask = (text: string, task = uid) =>
    app.call(askQuestion, { room, handle: "asker", text, task, options: ["Test", "Live"] });
  const readTask = () => app.call(getTask, { room, id: uid });

  await expect(ask("Lost?", "t-zzzzz")).rejects.toMatchObject({ status: 404 });
  const [key, region] = [await ask("Which key?"), await ask("Which region?")];
  await take("owner");
  expect(await waitingIn(room)).toMatchObject([
    { text: "Which region?" },
    { id: key.id, options: ["Test", "Live"], task: { title: "Take payments" } },
  ]);

  const answer = (text: string) =>
    app.call(answerQuestion, { id: key.id.slice(0, 8), text }, IN_BROWSER);
  await Promise.all([answer("Test"), answer("Test")]);
  await expect(answer("Live")).rejects.toMatchObject({ body: { code: "already_answered" } });
  expect(await readTask()).toMatchObject({ state: "blocked", claimed_by: "asker" });
  expect(await notices("asker")).toEqual([`owner answered “Which key?” in ${room}: “Test”`]);

  const waiting = app.call(getQuestion, { id: region.id, handle: "asker", timeout_s: 30 });
  await app.call(setEventStatus, { room, id: region.id, status: "resolved" }, IN_BROWSER);
  expect(await waiting).toMatchObject({ status: "resolved", answer: null });
  expect(await notices("asker")).toEqual([]);

  const { state, journal } = await readTask();
  expect(state).toBe("claimed");
  expect(journal.filter(({ note }) => note?.includes("Answer: Test"))).toMatchObject([
    { actor: "owner" },
  ]);
  expect(await waitingIn(room)).toEqual([]);
});

test("the digest says what was done, decided and stuck, and stays so for one visit", async () => {
  const room = await roomWith();
  await app.call(markDigestRead, { clear: true });
  const add = (text: string) => app.call(addTask, { room, text, handle: "worker", claim: true });
  const [done, stuck] = [await add("Write the cart"), await add("Ship it")];
  await app.call(toggleTask, { room, id: done.uid, handle: "worker" });
  const { id } = await app.call(askQuestion, {
    room,
    handle: "worker",
    text: "Now?",
    task: stuck.uid,
  });
  const note = { key: "decisions/db", value: "PostgreSQL it is.", created_by: "planner" };
  await app.call(writeMemories, { room, items: [note] });
  const read = () => app.call(getDigest, {}, AT_TERMINAL);

  await app.call(markDigestRead, {}, IN_BROWSER);
  const digest = await read();
  expect(digest.done.lines).toMatchObject([
    { text: "Write the cart", by: ["worker"], source: { id: done.uid } },
  ]);
  expect(digest.decided.lines).toMatchObject([{ by: ["planner"], source: { id: "decisions/db" } }]);
  expect(digest.stuck.lines[0]).toMatchObject({
    text: "Ship it",
    note: "worker asked owner: Now?",
  });
  expect(digest.needs.lines[0]).toMatchObject({ source: { type: "message", id } });

  await app.call(markDigestRead, { clear: true }, IN_BROWSER);
  expect(await read()).toMatchObject({
    done: { total: 0 },
    decided: { total: 0 },
    needs: digest.needs,
  });

  const anHourAgo = new Date(Date.now() - 3_600_000).toISOString();
  await app.call(markDigestRead, { until: anHourAgo }, IN_BROWSER);
  expect((await read()).since).toBe(anHourAgo);
});

test("an agent that goes second is told when the task before its own is done, unless by itself", async () => {
  const room = await roomWith();
  const take = (handle, text, after = []) =>
    app.call(addTask, { room, text, handle, after, claim: true }, { handle });
  const first = await take("leader", "Add tax");
  await take("leader", "Test the tax", [first.uid]);
  const second = await take("follower", "Add discounts", [first.uid]);
  await app.call(toggleTask, { room, id: first.uid, handle: "leader" }, { handle: "leader" });

  const itemsOf = async (handle) => (await app.call(peekInbox, { handle })).items;
  expect(await itemsOf("leader")).toEqual([]);
  expect(await itemsOf("follower")).toMatchObject([
    { task: second.uid, needs: true, text: expect.stringContaining("mycelium sync") },
  ]);
  await app.call(toggleTask, { room, id: second.uid, handle: "follower" }, { handle: "follower" });
  expect(await itemsOf("follower")).toEqual([]);
});

test("an agent that finishes a task is told of the question that it leaves open", async () => {
  const room = await roomWith();
  const own = { room, handle: "hasty" };
  const { uid } = await app.call(addTask, { ...own, text: "Export", claim: true });
  const { id } = await app.call(askQuestion, { ...own, text: "CSV?", task: uid });
  const { warning } = await app.call(toggleTask, { ...own, id: uid });
  expect(warning).toContain(`event resolve ${id.slice(0, 8)}`);
});

test("the digest calls a task stuck whose holder has long been silent", async () => {
  const room = await roomWith();
  const { uid } = await app.call(addTask, { room, text: "Index" });
  // A call of its own would renew the claim a moment later.
  await app.call(releaseTask, { room, id: uid, to: "killed" });
  const stuckAfter = async (minutes) => {
    const expiresAt = new Date(Date.now() + (30 - minutes) * 60_000);
    await app.hall.db.prisma.claim.updateMany({ where: { uid }, data: { expiresAt } });
    return (await app.call(getDigest, {}, AT_TERMINAL)).stuck.lines.filter(
      (line) => line.room === room,
    );
  };

  expect(await stuckAfter(5)).toEqual([]);
  expect(await stuckAfter(12)).toMatchObject([
    { text: "Index", by: ["killed"], note: "silent for 12m" },
  ]);
});

test("the digest says which finished work has landed since, and which still has not", async () => {
  const room = await roomWith();
  const commits = ["a".repeat(40), "b".repeat(40)];
  for (const commit of commits) {
    const { uid: id } = await app.call(addTask, { room, text: `Part ${commit[0]}` });
    await app.call(toggleTask, {
      room,
      id,
      handle: "worker",
      branch: "cart",
      commit,
      landed: false,
    });
  }
  await app.call(markDigestRead, { clear: true });
  await app.call(setLanded, { room, commits: [commits[0]], landed: true });

  expect(await app.call(getDigest, {})).toMatchObject({
    done: { total: 0 },
    landed: { lines: [{ text: "Part a", by: ["worker"] }] },
    unlanded: { lines: [{ text: "Part b", note: "on cart, not landed" }] },
  });
});

test("two agents in one checkout that only add tasks are not said to be writing files", async () => {
  const room = await roomWith();
  for (const handle of ["left", "right"]) {
    await app.call(addTask, { room, text: "An idea" }, { handle, workplace: { root: "/mill" } });
  }

  const { context } = await app.call(getBriefing, { room, handle: "left" });
  expect(context).toContain(
    "left and right share the main checkout of mill. So far they have only",
  );
  expect((await app.call(listPresences, { brain: "/mill" })).collisions).toHaveLength(1);
});
