import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { deleteMemory, writeMemories } from "@/lib/modules/memory/contract";
import { postMessage, setEventStatus } from "@/lib/modules/messages/contract";
import { addTask, claimTask, getPlan, setPlanTitle, toggleTask } from "@/lib/modules/plan/contract";
import { handshake, reportEdits } from "@/lib/modules/presence/contract";
import { spawnSession } from "@/lib/modules/sessions/contract";
import { useHall } from "@/lib/testing/use-hall";
import { estimateTokens } from "./compose-briefing";
import { collectNotices } from "./notices";
import { awaitNews, getBriefing } from "./operations";

const app = useHall();

const remember = (room: string, notes: Record<string, string>) =>
  app.call(writeMemories, {
    room,
    items: Object.entries(notes).map(([key, value]) => ({ key, value, created_by: "planner" })),
  });
const postEvent = (room: string, kind: string, content: string) =>
  app.call(postMessage, {
    room,
    sender_handle: "planner",
    message_type: "event",
    content,
    metadata: { kind },
  });

test("one call tells an agent everything that is open, and later calls what opens since", async () => {
  const { name: room } = await app.newRoom();
  await app.call(setPlanTitle, { room, text: "Ship the shop" });
  const own = await app.call(addTask, { room, text: "Write the cart" });
  const free = await app.call(addTask, { room, text: "Write the docs" });
  const finished = await app.call(addTask, { room, text: "Pick a name" });
  await app.call(claimTask, { room, id: own.id, handle: "builder" });
  await app.call(toggleTask, { room, id: finished.id });
  await remember(room, { "decisions/db": "PostgreSQL it is.", "failed/sqlite": "No vectors." });
  await postEvent(room, "concern", "The disk is filling");
  await postEvent(room, "action", "Rotate the keys");
  const settled = await postEvent(room, "action", "Renew the domain");
  await app.call(setEventStatus, { room, id: settled.id, status: "resolved" });
  await app.call(postMessage, {
    room,
    sender_handle: "planner",
    recipient_handle: "builder",
    content: "Cart first",
  });
  await app.call(spawnSession, { room, topic: "Payments", expect: ["builder", "planner"] });
  for (const agent_id of ["builder", "tester"])
    await app.call(reportEdits, { agent_id, root: "/shop", paths: ["cart.ts"] });

  const { context } = await app.call(getBriefing, { room, handle: "builder" }, { door: "cli" });

  for (const expected of [
    "# Ship the shop",
    "“Payments” is waiting for you to join. Run: mycelium session join",
    "builder and tester are both writing from the main checkout of shop",
    `## Your claims\n- [${own.uid}] Write the cart`,
    `planner wrote to you in ${room}: “Cart first”`,
    `## Open tasks\n- [${free.uid}] Write the docs`,
    "The disk is filling",
    "Rotate the keys",
    "decisions/db: PostgreSQL it is.",
    "failed/sqlite: No vectors.",
    "- tester, in shop, edited files",
  ]) {
    expect(context).toContain(expected);
  }
  expect(context).not.toMatch(/Pick a name|Renew the domain|Left out/);

  const toldOfTasks = async (handle: string) =>
    (await collectNotices(app.hall, { handle, door: "cli" }, { operation: getPlan })).filter(
      (notice) => notice.startsWith("Task "),
    );
  expect(await toldOfTasks("builder")).toEqual([]);
  await app.call(addTask, { room, text: "My own idea", handle: "builder" });
  await app.call(addTask, { room, text: "Test it @tester" });
  const taken = await app.call(addTask, { room, text: "Taken at once" });
  await app.call(claimTask, { room, id: taken.id, handle: "tester" });
  const added = await app.call(addTask, { room, text: "Add a flag" });
  expect(await toldOfTasks("builder")).toEqual([
    `Task ${added.uid} in ${room} is open to anyone: “Add a flag” Run: mycelium plan task next -r ${room}`,
  ]);
  expect(await toldOfTasks("builder")).toEqual([]);

  const [{ content }] = (await app.call(getPlan, { room })).files;
  const edited = content.replace("the docs", "the docs @builder").replace("a flag", "one flag");
  await remember(room, { "plan/tasks": edited });
  expect(await toldOfTasks("builder")).toEqual([
    `Task ${free.uid} in ${room} is ready for you: “Write the docs” Run: mycelium plan task claim ${free.uid} -r ${room}`,
  ]);
});

test("a large room fits the budget, keeps the reader's claim and says what it left out", async () => {
  const { name: room } = await app.newRoom();
  const tasks = Array.from({ length: 600 }, (_, n) => `- [ ] Task number ${n}`).join("\n");
  const decisions = Array.from({ length: 60 }, (_, n) => [
    `decisions/d${n}`,
    "Because. ".repeat(50),
  ]);
  await remember(room, { "plan/tasks": tasks, ...Object.fromEntries(decisions) });
  const { uid } = await app.call(claimTask, { room, id: "tasks:600", handle: "builder" });

  for (const budget of [undefined, 200]) {
    const { context } = await app.call(getBriefing, { room, handle: "builder", budget });

    expect(estimateTokens(context)).toBeLessThanOrEqual(budget ?? 1500);
    expect(context).toContain(`[${uid}] Task number 599`);
    expect(context).toMatch(/Left out: open tasks \(\d+ more\), latest decisions \(\d+ more\)/);
  }
});

test("the briefing has what names the reader, and follows each kind of write at once", async () => {
  const { name: room, dir } = await app.newRoom();
  const brief = async () => (await app.call(getBriefing, { room, handle: "builder" })).context;
  for (const content of ["@builder, the port changed", "@builders all", "Nothing for anyone"]) {
    await app.call(postMessage, { room, sender_handle: "planner", content });
  }
  await remember(room, { "decisions/db": "SQLite." });
  expect(await brief()).toContain(`in ${room}: “@builder, the port changed”\n\n`);

  await remember(room, { "decisions/db": "PostgreSQL." });
  expect(await brief()).toContain("decisions/db: PostgreSQL.");
  fs.writeFileSync(path.join(dir, "decisions/db.md"), "DuckDB.");
  await expect.poll(brief).toContain("decisions/db: DuckDB.");
  await app.call(deleteMemory, { room, key: "decisions/db" });
  expect(await brief()).not.toContain("decisions/db");
});

test("many collisions at once are all named, and do not crowd out a message", async () => {
  const { name: room } = await app.newRoom();
  for (const agent_id of ["wide", "a", "b", "c", "d"]) {
    const working_set = [agent_id === "wide" ? "src/**" : `src/${agent_id}.ts`];
    const place = { root: "/mill", caller_root: `/worktrees/${agent_id}` };
    await app.call(handshake, { agent_id, ...place, intent: "Refactor", working_set });
  }
  await app.call(postMessage, { room, sender_handle: "a", content: "@wide, hold on" });

  expect(
    await collectNotices(app.hall, { handle: "wide", door: "cli" }, { operation: getPlan }),
  ).toEqual([
    expect.stringContaining("a and wide are in separate worktrees"),
    expect.stringContaining("you also collide with b, c and d"),
    expect.stringContaining("@wide, hold on"),
  ]);
});

test("a wait for news ends at another's message, a new task or an ask, and misses none", async () => {
  const { name: room } = await app.newRoom();
  const wait = (after?: number, timeout_s = 60) =>
    app.call(awaitNews, { room, handle: "builder", after, timeout_s });
  const say = (sender_handle: string) =>
    app.call(postMessage, { room, sender_handle, content: "Hi" });
  await say("earlier");
  const quiet = await wait(undefined, 0);
  expect(quiet).toMatchObject({ messages: [], tasks: [], asks: [] });

  const waiting = wait(quiet.cursor);
  await say("builder");
  await say("planner");
  const heard = await waiting;
  expect(heard.messages).toMatchObject([{ sender_handle: "planner" }]);

  await app.call(addTask, { room, text: "Write the cart" });
  const told = await wait(heard.cursor);
  expect(told).toMatchObject({ messages: [], tasks: [{ text: "Write the cart" }] });

  const asked = wait(told.cursor);
  await app.call(spawnSession, { room, topic: "Payments", expect: ["builder", "planner"] });
  expect((await asked).asks).toMatchObject([{ kind: "join", topic: "Payments" }]);
});

test("a moved event is news to all but its mover, and a wait for one sender ignores the rest", async () => {
  const { name: room } = await app.newRoom();
  const concern = await postEvent(room, "concern", "The disk is filling");
  const { cursor: after } = await app.call(awaitNews, { room, timeout_s: 0 });
  const newsFor = (handle: string, sender?: string) =>
    app.call(awaitNews, { room, handle, sender, after, timeout_s: 0 });

  await app.call(setEventStatus, { room, id: concern.id, status: "resolved" }, { handle: "fixer" });
  expect((await newsFor("fixer")).messages).toEqual([]);
  expect((await newsFor("planner")).messages).toMatchObject([
    { id: concern.id, moved_by: "fixer", metadata: { status: "resolved" } },
  ]);

  await app.call(addTask, { room, text: "Write the cart" });
  await app.call(spawnSession, { room, topic: "Payments", expect: ["fixer", "planner"] });
  expect(await newsFor("planner", "tester")).toMatchObject({ messages: [], tasks: [], asks: [] });
  expect((await newsFor("planner", "fixer")).messages).toHaveLength(1);
});

test("an agent that waits in one room is told of a session that waits for it in another", async () => {
  const [here, there] = [(await app.newRoom()).name, (await app.newRoom()).name];
  await app.call(spawnSession, { room: there, topic: "Logo", expect: ["roamer", "painter"] });
  const noticesIn = (room: string) =>
    collectNotices(
      app.hall,
      { handle: "roamer", door: "cli" },
      { operation: awaitNews, input: { room } },
    );

  expect(await noticesIn(there)).toEqual([]);
  expect(await noticesIn(here)).toEqual([expect.stringContaining("“Logo” is waiting for you")]);
  expect(await noticesIn(here)).toEqual([]);
});
