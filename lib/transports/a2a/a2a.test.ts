import { describe, expect, test } from "vitest";
import { createToken, revokeToken } from "@/lib/modules/access/contract";
import { createRoom } from "@/lib/modules/rooms/contract";
import {
  getNegotiation,
  getSignedLines,
  getTable,
  spawnSession,
} from "@/lib/modules/sessions/contract";
import { FOOD, INVITES, NEEDS, Party, PLACE } from "@/lib/modules/sessions/table/testing/party";
import { type TestHall, useHall } from "@/lib/testing/use-hall";
import { serveA2a, serveAgentCard } from "./serve-a2a";
import { OutsideAgent } from "./testing/outside-agent";

const PUBLIC_URL = "https://hall.example";

const app = useHall({
  MYCELIUM_PUBLIC_URL: `${PUBLIC_URL}/`,
  MYCELIUM_AUTH: "none",
  MYCELIUM_TALK_PAUSE_S: "0",
});

/** Hands each request to the door in this process, so nothing is sent to that address. */
function fetchFrom(testHall: TestHall): typeof fetch {
  return (url, init) => {
    const request = new Request(url, init);
    return (request.method === "GET" ? serveAgentCard : serveA2a)(testHall.hall, request);
  };
}

const fetchImpl = fetchFrom(app);

const connect = (handle: string, options = {}) =>
  OutsideAgent.connect(PUBLIC_URL, handle, { fetchImpl, ...options });

async function rpc(body: unknown, headers = {}) {
  const text = typeof body === "string" ? body : JSON.stringify(body);
  const response = await fetchImpl(`${PUBLIC_URL}/a2a`, { method: "POST", body: text, headers });
  return { status: response.status, ...(await response.json()) };
}

async function seated(handle = "scout") {
  const [party, agent] = [await Party.open(app), await connect(handle)];
  await agent.join(party.room);
  return { party, agent };
}

test("the card says the public address, and asks for no token where there is no login", async () => {
  const card = await (await connect("scout")).client.getAgentCard();

  expect(card.supportedInterfaces).toMatchObject([
    { url: `${PUBLIC_URL}/a2a`, protocolBinding: "JSONRPC", protocolVersion: "1.0" },
    { url: `${PUBLIC_URL}/a2a`, protocolBinding: "JSONRPC", protocolVersion: "0.3" },
  ]);
  expect(card.skills.map(({ id }) => id)).toEqual(
    expect.arrayContaining(["session", "table", "await_turn", "reply", "coalition.say"]),
  );
  expect(card.securitySchemes ?? {}).toEqual({});
});

test("an outside agent divides work with a person, across a restart, and talk does not wait for it", async () => {
  const { party, agent } = await seated();
  const { room } = party;
  await party.seat("cook", { like: [FOOD] });
  await party.play("brief");

  const asked = await agent.call("await_turn", { room });
  expect(asked.to_offer.needs).toHaveLength(3);
  for (const need of [PLACE, INVITES]) {
    await agent.send({
      ...asked.next,
      input: { ...asked.next.input, need, minutes: 5, effort: "low" },
    });
  }
  await agent.send(await agent.sign({ text: "I know a place.", intent: "trade" }));
  await app.restart();
  await agent.call("table", { room, action: "ready" });

  // A round that waited would take 45 s, which is longer than this waits.
  const { seats, plans } = await party.reach("commit");
  expect(seats[0]).toMatchObject({ handle: "scout", kind: "a2a", driven: false });
  expect((await agent.call("read_talk", { room })).thread[0].text).toBe("I know a place.");

  const tick = await agent.call("await_turn", { room });
  await agent.call("reply", { room, round: tick.round, action: "accept", plan: plans[0].id });
  expect((await party.call(getTable)).choices).toMatchObject([{ seat: "scout", plan: "A" }]);
});

test("clients of 1.0 and 0.3 agree on an issue, and one claims the task", async () => {
  const setup = { issues: { cache: ["redis", "none"] }, expect: ["new", "old"] };
  const { room } = await Party.open(app, setup);
  const agents = [await connect("new"), await connect("old", { isLegacy: true })];

  for (const agent of agents) await agent.join(room, { position: { cache: "redis" } });
  const outcomes = await Promise.all(
    agents.map(async (agent) => {
      const { round } = await agent.call("await_turn", { room });
      return agent.call("reply", { room, round, action: "accept", wait: true });
    }),
  );

  expect(outcomes).toMatchObject(agents.map(() => ({ assignments: { cache: "redis" } })));
  expect(agents.map(({ client }) => client.protocolVersion)).toEqual(["1.0", "0.3"]);
  const { task } = await agents[1].call("plan", { room, action: "next" });
  expect(task).toMatchObject({ claimed_by: "old" });
});

describe("a signed line", () => {
  const words = { text: " Who has a car? ", intent: "ask", to: null, mood: { level: 1.5 } };

  test("is kept exactly as signed, whether it names its session by name or by id", async () => {
    const { party, agent } = await seated();
    const { session_id: id } = await party.call(getNegotiation);
    const sent = [await agent.sign(words), await agent.sign(words, { session: id })];

    expect(await agent.send(sent[0])).toMatchObject({ seq: 1, from: "scout", to: "room" });
    expect(await agent.send({ tool: "coalition.say", input: sent[1] })).toMatchObject({ seq: 2 });
    expect((await party.call(getSignedLines)).lines).toMatchObject(sent);
  });

  test("is refused if another key signed it, or if it was altered", async () => {
    const { party, agent } = await seated();
    const line = await agent.sign(words);
    const forged = await (await connect("scout")).sign(words, { session: party.session });
    const altered = { ...line, payload: { ...words, text: "I will do it all." } };

    for (const bad of [forged, altered, { ...line, event_id: "another" }]) {
      expect((await agent.send(bad)).error.code).toBe("bad_signature");
    }
    expect((await party.talk()).thread).toEqual([]);
  });

  test("is said once however often it is replayed, and never in another session", async () => {
    const { party, agent } = await seated();
    const line = await agent.sign(words);
    const other = await Party.open(app);
    await agent.join(other.room);

    expect(await agent.send(line)).toEqual(await agent.send(line));
    expect((await agent.send({ ...line, room: other.room })).error.code).toBe("wrong_session");
    expect((await party.talk()).thread).toHaveLength(1);
    expect((await other.talk()).thread).toEqual([]);
  });
});

describe("a client that sends only text", () => {
  test("is told what to send, and the calls that it is shown work as text", async () => {
    const [{ room }, agent] = [await Party.open(app), await connect("scout")];

    const { text: guide } = await agent.exchange([{ text: "Hello, what can you do?" }]);
    const join = guide
      .split("\n")
      .find((line: string) => line.includes('"action":"join"'))
      .replace("<room>", room)
      .replace("<your name>", "scout");
    const { text } = await agent.exchange([{ text: `\`\`\`json\n${join}\n\`\`\`` }]);

    expect(guide).toContain("nothing was done");
    expect(guide).toMatch(/- session\(.*public_key\)/);
    expect(JSON.parse(text).next).toMatchObject({ tool: "await_turn", input: { room } });
  });
});

test.each([
  [
    [{ data: { tool: "session", input: { action: "status", room: "x" } } }],
    "room_not_found",
    /"x"/,
  ],
  [[{ data: { tool: "offer" } }], "not_found", /There is no tool offer. There are: .*table/],
  [[{ data: { tool: "rooms", input: { page: 2 } } }], "invalid", /no field page/],
  [[{ data: { action: "join" } }], "invalid", /not a call.*"tool"/],
  [[{ data: { type: "coalition.say" } }], "invalid", /event_id: is required/],
  [[{ data: { tool: "rooms" } }, { data: { tool: "rooms" } }], "invalid", /2 calls/],
  [[{ text: '{"tool": rooms}' }], "invalid_json", /not valid JSON/],
])("the refusal of %j keeps its code, and is in words too", async (parts, code, detail) => {
  const { data, text } = await (await connect("scout")).exchange(parts);

  expect(data.error).toMatchObject({ code, detail: expect.stringMatching(detail) });
  expect(text).toContain(code);
});

test.each([
  ["GetTask", { id: "1" }, -32001],
  ["tasks/cancel", { id: "1" }, -32001],
  ["SendMessage", { message: { taskId: "1", parts: [{ text: "hi" }] } }, -32001],
  ["CreateTaskPushNotificationConfig", {}, -32003],
  ["SendStreamingMessage", {}, -32004],
  ["message/stream", {}, -32004],
  ["GetExtendedAgentCard", {}, -32004],
  ["SendMessage", {}, -32602],
  ["SendMessage", { message: { parts: [null] } }, -32602],
  ["Dance", {}, -32601],
])("%s with %j gets A2A's error %i", async (method, params, code) => {
  expect(await rpc({ jsonrpc: "2.0", id: 7, method, params })).toMatchObject({
    id: 7,
    error: { code },
  });
});

test("broken JSON and an unknown version get the protocol's errors", async () => {
  const listTasks = { jsonrpc: "2.0", id: 1, method: "ListTasks", params: {} };

  expect(await rpc("{")).toMatchObject({ code: "invalid_json", error: { code: -32700 } });
  expect(await rpc([listTasks])).toMatchObject({ status: 422, error: { code: -32600 } });
  expect(await rpc(listTasks, { "a2a-version": "9.0" })).toMatchObject({ error: { code: -32009 } });
  expect(await rpc(listTasks)).toMatchObject({ result: { tasks: [] } });
});

describe("in token mode", () => {
  const guarded = useHall({ MYCELIUM_PUBLIC_URL: PUBLIC_URL });
  const grant = { role: "owner" } as const;
  const openTable = async (room: string) => {
    await guarded.call(createRoom, { name: room }, { grant });
    const opened = await guarded.call(spawnSession, { room, needs: NEEDS }, { grant });
    return { room, session: opened.session_room, id: opened.coordination_session_id };
  };
  const connectAs = (handle: string, options = {}) =>
    connect(handle, { fetchImpl: fetchFrom(guarded), ...options });

  test.each([false, true])("the card is open and names the scheme (0.3: %s)", async (isLegacy) => {
    const { client } = await connectAs("scout", { isLegacy });

    expect(await client.getAgentCard()).toMatchObject({
      securitySchemes: { bearer: { scheme: { value: { scheme: "bearer" } } } },
      securityRequirements: [{ schemes: { bearer: {} } }],
    });
  });

  test("a message without a good token is refused, even one that only asks for the guide", async () => {
    const { id, token } = await guarded.call(createToken, { handle: "scout" }, { grant });
    await guarded.call(revokeToken, { id }, { grant });

    for (const agent of [await connectAs("scout"), await connectAs("scout", { token })]) {
      await expect(agent.exchange([{ text: "Hello" }])).rejects.toThrow(/token/);
    }
    const response = await fetchFrom(guarded)(`${PUBLIC_URL}/a2a`, { method: "POST", body: "{}" });
    expect(response.status).toBe(401);
    expect(response.headers.get("www-authenticate")).toMatch(/^Bearer/);
  });

  test("a token acts only as its handle, and only in its rooms", async () => {
    const [own, other] = [await openTable("own"), await openTable("other")];
    const withToken = async (handle: string, rooms?: string[]) =>
      connectAs(handle, await guarded.call(createToken, { handle, rooms }, { grant }));
    const [scout, cook] = [await withToken("scout", [own.room]), await withToken("cook")];
    const words = { text: "Hello.", intent: "ask" };
    await scout.join(own.room);
    await cook.join(own.room);
    const cooksLine = await cook.sign(words);

    const refusals = [
      await scout.send({ tool: "session", input: { room: other.room, action: "join" } }),
      await scout.send({ tool: "read_talk", input: { room: other.room } }),
      await scout.send(await scout.sign(words, { session: other.session })),
      await scout.send(await scout.sign(words, { session: other.id })),
      await scout.send({ tool: "table", input: { handle: "cook", action: "ready" } }),
      await scout.send(cooksLine),
    ];

    expect(refusals.map(({ error }) => error.code)).toEqual([
      ...["wrong_room", "wrong_room", "wrong_room", "wrong_room"],
      ...["wrong_handle", "wrong_handle"],
    ]);
    expect((await scout.call("read_talk", {})).thread).toEqual([]);
    expect(await scout.send(await scout.sign(words))).toMatchObject({ from: "scout" });
    expect((await scout.send({ tool: "rooms" })).rooms).toMatchObject([{ name: own.room }]);
  });
});
