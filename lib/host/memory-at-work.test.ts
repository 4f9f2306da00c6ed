import { beforeAll, expect, test } from "vitest";
import { getBriefing, peekInbox } from "@/lib/modules/inbox/contract";
import { getGraph } from "@/lib/modules/graph/contract";
import { getMemory, listMemoryHistory } from "@/lib/modules/memory/contract";
import { eventually, putFile, write } from "@/lib/modules/memory/testing/room-files";
import { postMessage } from "@/lib/modules/messages/contract";
import {
  addTask,
  claimNextTask,
  claimTask,
  getPlan,
  getTask,
  toggleTask,
} from "@/lib/modules/plan/contract";
import { searchHall } from "@/lib/modules/search/contract";
import { Team } from "@/lib/modules/sessions/testing/team";
import { useHall } from "@/lib/testing/use-hall";

// What memory does for the modules after it: search, the plan, sessions, the graph and the inbox.

const app = useHall();
const EVERYTHING = ["notes", "messages", "tasks"];
let shop;
let zoo;

const say = (room, content) =>
  app.call(postMessage, { room: room.name, sender_handle: "bo", content });
const find = async (query, more = {}) =>
  (await app.call(searchHall, { query, ...more })).results
    .filter(({ weak }) => !weak)
    .map(({ kind, room_name, snippet }) => `${kind} in ${room_name}: ${snippet}`);

beforeAll(async () => {
  await eventually(async () => expect(await app.hall.embeddings.embed("ready")).toBeDefined());
  [shop, zoo] = [await app.newRoom(), await app.newRoom()];
  await write(app, shop, "decisions/pay", "Payments go through Stripe webhooks.");
  await write(app, zoo, "context/fur", "Each zebra has its own stripe pattern.");
  await say(shop, "I deployed the 100% café build");
  for (let n = 0; n < 5; n++) await say(shop, `Build ${n} is green`);
  await say(zoo, "The penguins have been fed");
});

test("notes are the default, and one room's best match does not pass for another's", async () => {
  expect((await find("stripe webhooks"))[0]).toMatch(`note in ${shop.name}`);
  expect(await find("stripe", { rooms: [zoo.name, zoo.name] })).toHaveLength(1);
  expect(await find("penguins", { mode: "keyword" })).toEqual([]);
  await expect(find("x", { rooms: [shop.name, "nowhere"] })).rejects.toMatchObject({ status: 404 });
});

test("a message is found by any form of its words, however old, and a recent one by its meaning", async () => {
  for (const query of ["deploying", "Café", "%"]) {
    expect(await find(query, { in: EVERYTHING, mode: "keyword" })).toEqual([
      `message in ${shop.name}: I deployed the 100% café build`,
    ]);
  }
  expect((await find("did the birds eat", { in: ["messages"] }))[0]).toMatch("penguins");
});

test("a task is found by its details", async () => {
  const { uid } = await app.call(addTask, {
    room: zoo.name,
    text: "Mend the fence",
    details: "The okapi got out.",
  });

  const { results } = await app.call(searchHall, { query: "okapi", in: ["tasks"] });
  expect(results[0]).toMatchObject({ kind: "task", id: uid, state: "ready" });
});

const told = async ({ name: room }, handle) =>
  (await app.call(peekInbox, { room, handle, timeout_s: 0 })).items
    .filter((item) => item.room === room && ["task_outdated", "note_replaced"].includes(item.kind))
    .map(({ text }) => text);
const briefing = async ({ name: room }) => JSON.stringify(await app.call(getBriefing, { room }));

test("the author of a note that was replaced unread is told", async () => {
  await write(app, zoo, "context/feeding", "Twice a day.", { created_by: "ada" });
  await write(app, zoo, "context/feeding", "asdf todo", { created_by: "bo" });

  expect(await told(zoo, "ada")).toEqual([
    expect.stringMatching(/bo replaced your note context\/feeding/),
  ]);
});

test("a superseded note leaves the briefing, and those who worked from it are told", async () => {
  const room = await app.newRoom();
  await write(app, room, "decisions/sqlite", "We use SQLite.");
  const add = async (text) => (await app.call(addTask, { room: room.name, text })).uid;
  const [open, done, other] = [
    await add("Tune it, per [[sqlite]]"),
    await add("Install it: decisions/sqlite.md"),
    await add("Remove sqlite3"),
  ];
  await app.call(claimTask, { room: room.name, id: open, handle: "ada" });
  await app.call(claimTask, { room: room.name, id: other, handle: "bo" });
  await app.call(toggleTask, { room: room.name, id: done });

  await write(app, room, "decisions/pg", "We use PostgreSQL.", {
    supersedes: ["decisions/sqlite"],
  });

  expect(await told(room, "ada")).toEqual([
    expect.stringMatching(`superseded by decisions/pg.*${open}`),
  ]);
  expect(await told(room, "bo")).toEqual([]);
  expect(await told(room, "owner")).toEqual([expect.stringMatching(`1 finished task.*${done}`)]);
  expect(await briefing(room)).not.toContain("We use SQLite");
});

test("a later agreement strikes out the choice that it changes, and then supersedes the record", async () => {
  const room = await app.newRoom();
  const agree = async (offer) => {
    const team = new Team(app, room.name);
    const issues = Object.fromEntries(Object.keys(offer).map((issue) => [issue, ["a", "b", "c"]]));
    const { short_id } = await team.open({ topic: "Stack", issues });
    await team.agree(offer);
    return `decisions/stack-${short_id}`;
  };
  const first = await agree({ db: "b", cache: "b" });
  const { tasks } = await app.call(getPlan, { room: room.name });
  for (const { uid } of tasks) await app.call(toggleTask, { room: room.name, id: uid });

  await agree({ db: "c" });
  const amended = await app.call(getMemory, { room: room.name, key: first });
  expect([amended.superseded, amended.content_text]).toEqual([
    undefined,
    expect.stringContaining("| db | ~~b~~ superseded by [c]("),
  ]);
  expect(await told(room, "owner")).toEqual([expect.stringMatching(/1 finished task.*db: b/)]);

  const last = await agree({ cache: "c" });
  expect(await briefing(room)).not.toContain(`${first}:`);
  expect((await app.call(getTask, { room: room.name, id: tasks[0].uid })).decision?.status).toBe(
    `superseded by ${last}`,
  );
  expect((await app.call(listMemoryHistory, { room: room.name, key: first })).total).toBe(3);
});

test("conflict markers in a plan raise a warning, and hand out no task twice", async () => {
  const { name: room, dir } = await app.newRoom();
  putFile({ dir }, "plan/tasks.md", "- [ ] Before\n- [ ] Held\n- [ ] Ticked there\n");
  for (const id of ["tasks:1", "tasks:2"]) await app.call(claimTask, { room, id, handle: "ada" });

  const lines = [
    [
      "- [ ] Before",
      "<<<<<<< HEAD",
      "- [ ] Held",
      "- [ ] Ticked there",
      "- [ ] Twice <!-- t-aaaaa -->",
      "- [ ] Ours <!-- t-bbbbb -->",
    ],
    ["||||||| base", "- [ ] Long gone", "=======", "- [ ] Held", "- [x] Ticked there"],
    [
      "- [ ] Reworded <!-- t-aaaaa -->",
      "- [ ] Theirs <!-- t-ccccc -->",
      ">>>>>>> main",
      "- [ ] After",
    ],
    ["<<<<<<< HEAD", "- [ ] Fix the login", "=======", "- [ ] Mend sign-in", ">>>>>>> main"],
  ];
  putFile({ dir }, "plan/tasks.md", lines.flat().join("\n"));

  const handed = [];
  for (let n = 0; n < 8; n++) {
    const task = await app.call(claimNextTask, { room, handle: `agent-${n}` });
    if (task) handed.push(task.title);
  }
  expect(handed).toEqual(["Twice", "Ours", "Theirs", "After"]);
  expect((await app.call(getPlan, { room })).warnings.map(({ kind }) => kind)).toEqual([
    "conflict",
    "conflict",
  ]);
  expect((await app.call(getMemory, { room, key: "plan/tasks" })).warning).toMatch(
    "merge conflict",
  );
});

test("aliases, links in frontmatter and Hugo's refs are edges of the graph", async () => {
  const room = await app.newRoom();
  await write(app, room, "a", "---\naliases: [The Store]\n---\n#infra");
  await write(app, room, "b", "See [[the store]].");
  await write(app, room, "c", "---\nup: [[a]]\nsuperseded_by: b\n---\n");
  await write(app, room, "d", '[x]({{< ref "a" >}})');

  const { edges } = await app.call(getGraph, { room: room.name });
  expect(
    edges.map(({ from, relation, to }) => `${from} ${relation} ${to}`.replace(/\w+:/g, "")).sort(),
  ).toEqual(["a tagged infra", "b links_to a", "b supersedes c", "c links_to a", "d links_to a"]);
});
