import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import type { TableView } from "@/lib/modules/sessions/contract";
import { FOOD, INVITES, NEEDS, PLACE } from "@/lib/modules/sessions/table/testing/party";
import { playDemo } from "@/lib/transports/demo/play-demo";
import { enterRoom } from "../support/cli";
import { connectOverHttp } from "../support/mcp";
import { openStream } from "../support/open-stream";
import { useServer } from "../support/use-server";

const server = useServer({ MYCELIUM_TALK_PAUSE_S: "0" });

const SLOTS = ["Friday evening", "Saturday noon", "Sunday morning"];

/** Everyone would like to find the place, so the first offers are a poor split. */
const BRIEFS = {
  cook: { like: [PLACE], max_minutes: 187, slots: SLOTS, note: "my car is at the garage" },
  host: { like: [PLACE], slots: SLOTS.slice(1), note: "money is tight this month" },
  guest: { like: [PLACE], avoid: ["carrying food upstairs"], slots: SLOTS.slice(0, 2) },
};
const PRIVATE = /"max_minutes"|\b187 min|garage|money is tight|upstairs/;

const api = (room: string, method: string, route: string, body?: object, headers = {}) =>
  server.request(method, `/api/rooms/${room}/${route}`, body, headers);

function reach(room: string, stage: string): Promise<TableView> {
  const read = async () => {
    const { body } = await api(room, "GET", "table");
    expect(body.stage).toBe(stage);
    return body;
  };
  return vi.waitFor(read, { timeout: 20_000, interval: 30 });
}

/** A person in a browser of their own. */
async function takeSeat(room: string, code: string, name: string) {
  const { headers } = await server.request("POST", `/api/invites/${code}`, { name });
  const setCookie = headers.get("set-cookie")!;
  const cookie = setCookie.split(";")[0]!;
  const send = (method: string, route: string, body?: object) =>
    api(room, method, `table/${route}`, body, { cookie, "x-mycelium-door": "ui" });
  return { name, setCookie, cookie, send };
}

async function planGetTogether(room: string) {
  await api(room, "POST", "sessions/spawn", { topic: "Get-together", needs: NEEDS, slots: SLOTS });
  const { code } = (await api(room, "POST", "table/invites")).body;
  const people = [];
  for (const [name, brief] of Object.entries(BRIEFS)) {
    const person = await takeSeat(room, code, name);
    expect((await person.send("PUT", "brief", brief)).status).toBe(200);
    await person.send("POST", "ready");
    people.push(person);
  }
  await api(room, "POST", "table/advance");
  return { people, code, table: await reach(room, "commit") };
}

const roomFile = (room: string, file = "") => path.join(server.dataDir, "rooms", room, file);
const tasksOf = (room: string) =>
  readFileSync(roomFile(room, "plan/tasks.md"), "utf8").match(/^- .*/gm)!;

test("three people plan a get-together, one drops a task, and only that need is renegotiated", async () => {
  const room = await server.newRoom();
  const { people, table } = await planGetTogether(room);
  const talk = (await api(room, "GET", "table/talk")).body;

  expect(talk.thread.map((line: { intent: string }) => line.intent)).toEqual(
    expect.arrayContaining(["ask", "trade", "agree"]),
  );
  expect(talk.revised).not.toEqual([]);
  expect(table).toMatchObject({ shared_slots: ["Saturday noon"] });
  expect(table.plans.map((plan) => plan.uncovered)).toEqual([[], []]);
  await server.kill();
  await server.restart();
  for (const person of people) await person.send("POST", "commit", { plan: "A" });

  const { assignments } = table.plans[0]!;
  const before = tasksOf(room);
  expect(before).toEqual(
    [FOOD, PLACE, INVITES].map((need) => expect.stringContaining(`${need}: @${assignments[need]}`)),
  );

  await api(
    room,
    "POST",
    `plan/tasks/${(await api(room, "GET", "plan")).body.tasks[1].id}/toggle`,
    { done: true },
  );
  const dropper = people.find(({ name }) => name === assignments[FOOD])!;
  expect((await dropper.send("POST", "change", { need: FOOD })).status).toBe(201);
  const changed = await reach(room, "commit");
  expect(changed.needs.map((need) => need.open)).toEqual([true, false, false]);
  expect((await api(room, "GET", "table/talk")).body.stage).toBe("change");
  for (const person of people) await person.send("POST", "commit", { plan: "A" });

  const taker = changed.plans[0]!.assignments[FOOD];
  expect([undefined, dropper.name]).not.toContain(taker);
  expect(tasksOf(room)).toEqual([
    expect.stringContaining(`${FOOD}: @${taker}`),
    before[1]!.replace("[ ]", "[x]"),
    before[2],
  ]);
});

test("with talk.rounds = 0 the same people end with a worse plan", async () => {
  const config = path.join(server.dataDir, "config.toml");
  const apply = async (text: string) => {
    writeFileSync(config, text);
    expect((await server.request("POST", "/api/config/apply")).status).toBe(200);
  };
  await apply("[talk]\nrounds = 0\n");
  onTestFinished(() => apply(""));

  const { table } = await planGetTogether(await server.newRoom());

  expect(table.plans[0]!.uncovered).toEqual([FOOD, INVITES]);
});

test("nothing that another seat can get holds a vault answer, and no agent door commits for a person", async () => {
  const room = await server.newRoom();
  const stream = await openStream(server, `/api/rooms/${room}/messages/stream`);
  const { people, code, table } = await planGetTogether(room);
  const [cook, host] = people as [(typeof people)[0], (typeof people)[0]];
  expect(cook.setCookie).toMatch(/HttpOnly; SameSite=Strict/);

  const [commit, reply] = [
    { handle: "cook", plan: "A" },
    { handle: "cook", action: "accept", plan: "A" },
  ];
  const content = JSON.stringify(reply);
  const episode = `urn:ioc:mycelium:episode:${room}:${table.short_id}`;
  const header = {
    protocol: "SSTP",
    kind: "exchange",
    participants: { actors: [{ id: "cook" }] },
    message: { episode },
  };
  const attempts = [
    await api(room, "POST", "table/commit", commit, {
      "x-mycelium-door": "ui",
      "x-mycelium-caller": "person",
    }),
    await api(room, "POST", "table/commit", commit, {
      cookie: cook.cookie,
      "x-mycelium-door": "webmcp",
    }),
    await host.send("POST", "commit", commit),
    await api(room, "POST", "negotiation/reply", reply),
    await api(table.session, "POST", "messages", {
      sender_handle: "cook",
      message_type: "direct",
      content,
    }),
    await server.request("POST", "/api/l9/messages", {
      header,
      payload: { type: "reply", data: reply },
    }),
    await api(room, "GET", "table/me?handle=cook"),
    await host.send("GET", "me?handle=cook"),
    await api(room, "PUT", "table/brief", { handle: "cook" }),
  ];
  expect(attempts.map(({ status }) => status)).toEqual(attempts.map(() => 403));
  const agent = await connectOverHttp(server, { room, handle: "cook" });
  onTestFinished(() => agent.client.close());
  expect((await agent.call("table", { action: "commit", plan: "A" })).error.code).toBe(
    "person_only",
  );
  expect((await agent.call("reply", { action: "accept", plan: "A" })).error.code).toBe(
    "person_only",
  );
  expect((await reach(room, "commit")).choices).toEqual([]);

  for (const person of people) await person.send("POST", "commit", { plan: "A" });
  await expect.poll(() => stream.events.some(({ item }) => item.stage === "done")).toBe(true);
  const routes = [
    "table",
    "table/talk",
    "table/envelopes",
    "negotiation",
    "messages?limit=500",
    "agent-context",
    "negotiation/await?handle=cook",
  ];
  const paths = [
    ...routes.map((route) => `rooms/${room}/${route}`),
    `invites/${code}`,
    `coordination-sessions/${table.session_id}`,
  ];
  const responses = await Promise.all(paths.map((rest) => server.request("GET", `/api/${rest}`)));
  const files = readdirSync(roomFile(room), { recursive: true, encoding: "utf8" }).filter((file) =>
    file.endsWith(".md"),
  );

  expect(responses.map(({ status }) => status)).toEqual(paths.map(() => 200));
  expect(JSON.stringify([attempts, responses, stream.events])).not.toMatch(PRIVATE);
  expect(
    files.map((file) => readFileSync(roomFile(room, file), "utf8")).join() + server.output,
  ).not.toMatch(PRIVATE);
  expect(JSON.stringify((await cook.send("GET", "me")).body)).toMatch(PRIVATE);
  expect(stream.events.findLast(({ item }) => item.type === "room.talk")?.item).toMatchObject(
    responses[1]!.body,
  );
});

test("the demo's agents wait for the visitor, and go along with the plan that they choose", async () => {
  let room = "";
  let playing: Promise<unknown> | undefined;
  const url = await new Promise<string>((onInvite, fail) => {
    playing = playDemo(server.client, {
      pace: 0,
      onStep: (step) => (room = step.room),
      onInvite,
    }).catch(fail);
  });
  expect(url).toMatch(`${server.url}/join/`);

  const visitor = await takeSeat(room, url.split("/").at(-1)!, "visitor");
  await visitor.send("POST", "ready");
  const plan = (await reach(room, "commit")).plans.at(-1)!.id;
  await visitor.send("POST", "commit", { plan });
  await playing;

  expect(plan).not.toBe("A");
  expect((await reach(room, "done")).agreed_plan).toBe(plan);
});

// Last, because it leaves the server down.
test("a CLI and an MCP agent divide work, and verification fails on a changed byte or a cut line", async () => {
  const { room, shell } = await enterRoom(server);
  const agent = await connectOverHttp(server, { room, handle: "reviewer" });
  onTestFinished(() => agent.client.close());
  const run = (words: string) => shell.json(`mycelium ${words} -H planner --json`);
  const { short_id: id } = await run(
    "session create --need Docs --need Tests --expect planner,reviewer",
  );
  await api(room, "POST", "sessions", { agent_handle: "planner" });
  await agent.call("session", { action: "join" });

  expect((await run("session await")).next).toContain("table offer");
  await run("table offer docs --minutes 30 --effort low --ready");
  const { next } = await agent.call("await_turn");
  await agent.call(next.tool, { ...next.input, need: "Tests", minutes: 20, effort: "low" });
  await agent.call("table", { action: "ready" });
  expect((await agent.call("open_asks")).asks).toMatchObject([
    { kind: "talk", next: { tool: "say" } },
  ]);
  await run("table say 'Can you cover the tests?' --to reviewer");
  const [asked] = (await agent.call("read_talk")).thread;
  await agent.call("say", { text: "Yes, gladly", intent: "answer", re: asked.id });
  await agent.call("say", (await agent.call("await_turn")).next.input);
  await agent.call("reply", {
    action: "accept",
    plan: (await agent.call("await_turn")).plans[0].id,
  });
  expect((await run("table commit A")).stage).toBe("done");

  expect(await run(`session verify ${id}`)).toMatchObject({ ok: true, lines: 2 });
  const episode = readFileSync(roomFile(room, `log/episodes/${id}.md`), "utf8");
  const verifyOffline = async (text: string) => {
    const line = `mycelium session verify ${shell.write("episode.md", text)}`;
    return (await shell.run(line)).code;
  };
  await server.stop();
  expect(await verifyOffline(episode)).toBe(0);
  expect(await verifyOffline(episode.replace('"Yes, gladly', '"Yes; gladly'))).toBe(1);
  expect(await verifyOffline(episode.replace(/^.*Yes, gladly.*\n/gm, ""))).toBe(1);
});
