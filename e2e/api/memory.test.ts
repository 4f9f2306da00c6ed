import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { JOURNAL } from "@/lib/modules/memory/store/replace-files";
import { eventually, listFiles } from "@/lib/modules/memory/testing/room-files";
import { useServer } from "../support/use-server";

const server = useServer();

async function newRoom() {
  const name = await server.newRoom();
  const request = (method, route, body?) =>
    server.request(method, `/api/rooms/${name}/${route}`, body);
  const write = (...items) =>
    request("POST", "memory", { items: items.map((item) => ({ created_by: "planner", ...item })) });
  return { dir: path.join(server.dataDir, "rooms", name), request, write };
}

test.each([
  "decisions/db",
  "search",
  "search/notes",
  "a b/🐘 100%?#+",
  "a%2Fb",
  "notes.md",
  "constructor",
])("the key %j is written, read and deleted through its URL", async (key) => {
  const { request, write } = await newRoom();
  const route = `memory/${key.split("/").map(encodeURIComponent).join("/")}`;

  expect(await write({ key, value: "Text" })).toMatchObject({ status: 201, body: [{ key }] });
  expect(await request("GET", route)).toMatchObject({
    status: 200,
    body: { key, value: { text: "Text" } },
  });
  expect((await request("DELETE", route)).status).toBe(204);
  expect((await request("GET", route)).status).toBe(404);
});

test("a bad write is refused with the status of its cause", async () => {
  const { request, write } = await newRoom();
  const many = Array.from({ length: 101 }, (_, n) => ({ key: `k${n}`, value: "x" }));

  expect((await write({ key: "a", value: "x".repeat(1024 * 1024 + 1) })).status).toBe(413);
  expect((await write({ key: "a", value: 7 })).status).toBe(422);
  expect((await write({ key: "a" })).status).toBe(422);
  expect((await write(...many)).status).toBe(422);
  expect((await request("GET", "memory/..%2Fx")).status).toBe(422);
  expect(await write({ key: "a", value: "x", base_version: 3 })).toMatchObject({
    status: 409,
    body: { current_version: 0 },
  });
});

test("files copied in are indexed, browsed and searched", async () => {
  const { dir, request } = await newRoom();
  fs.writeFileSync(
    path.join(dir, "decisions", "dns.md"),
    "# DNS\n\nEach host gets a record in our zone.\n",
  );

  expect((await request("POST", "reindex")).body).toMatchObject({ status: "complete", errors: 0 });
  expect((await request("GET", "memory-tree?path=decisions")).body.notes).toMatchObject([
    { title: "DNS" },
  ]);
  expect(
    (await request("POST", "memory/search", { query: "hosts", mode: "keyword" })).body,
  ).toMatchObject({
    total: 1,
    results: [{ memory: { key: "decisions/dns" } }],
  });
});

test("a task is added, taken, released and ticked by its id in the URL", async () => {
  const { request } = await newRoom();
  const handle = { handle: "planner" };
  expect((await request("PUT", "plan/title", { text: "Launch" })).body).toEqual({
    title: "Launch",
  });
  const added = await request("POST", "plan/tasks", { text: "Ship", slug: "week 1: été" });
  expect(added).toMatchObject({ status: 200, body: { id: "week 1: été:1", claimed_by: null } });
  const task = `plan/tasks/${encodeURIComponent(added.body.id)}`;

  expect((await request("POST", "plan/tasks/next", handle)).body.claimed_by).toBe("planner");
  expect((await request("POST", "plan/tasks/next", handle)).status).toBe(204);
  expect(await request("POST", `${task}/claim`, { handle: "reviewer" })).toMatchObject({
    status: 409,
    body: { claimed_by: "planner" },
  });
  expect((await request("POST", `${task}/release`, handle)).body.claimed_by).toBeNull();
  expect((await request("POST", `${task}/toggle`)).body.done).toBe(true);
  expect((await request("GET", "plan")).body).toMatchObject({ title: "Launch", done_count: 1 });
});

test("a server killed in the middle of a batch comes back with all of it or none", async () => {
  const { dir, request, write } = await newRoom();
  const batch = (value) => Array.from({ length: 100 }, (_, n) => ({ key: `work/${n}`, value }));
  await write(...batch("old"));

  const killed = new Promise((resolve) => {
    const watcher = fs.watch(path.join(dir, "work"), (_event, name) => {
      if (!name?.endsWith(".md")) return;
      watcher.close();
      resolve(server.kill());
    });
  });
  await Promise.allSettled([write(...batch("new")), killed]);
  const survivor = fs.existsSync(path.join(dir, JOURNAL)) ? "old" : "new";
  await server.restart();

  await eventually(async () => {
    const { body } = await request("GET", "memory?limit=200");
    expect(body.map(({ content_text }) => content_text)).toEqual(Array(100).fill(survivor));
    expect(listFiles({ dir })).toHaveLength(100);
  });
});
