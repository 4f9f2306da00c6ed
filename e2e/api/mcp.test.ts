import { describe, expect, onTestFinished, test } from "vitest";
import { awaitNews } from "@/lib/modules/inbox/contract";
import { listPresences } from "@/lib/modules/presence/contract";
import { getNegotiation } from "@/lib/modules/sessions/contract";
import type { JsonSchema } from "@/lib/platform/operations/json-schema";
import {
  connectOverHttp,
  connectOverStdio,
  connectWithoutHandshake,
  type McpAgent,
} from "../support/mcp";
import { useServer } from "../support/use-server";

const server = useServer();
const issues = { cache: ["redis", "none"], queue: ["nats", "postgres"] };

async function untilTestEnds(connecting: Promise<McpAgent>) {
  const agent = await connecting;
  onTestFinished(() => agent.client.close());
  return agent;
}

const overHttp = (room?: string, handle?: string) =>
  untilTestEnds(connectOverHttp(server, { room, handle }));
const overStdio = (room: string, handle: string) =>
  untilTestEnds(connectOverStdio(server, ["-r", room, "-H", handle]));

/** A session whose first round waits for both. */
async function seatTwo(room: string, first: McpAgent, second: McpAgent) {
  await first.call("session", { action: "create", issues, expect: ["first", "second"] });
  const joined = [
    await first.call("session", { action: "join" }),
    await second.call("session", { action: "join" }),
  ];
  for (const agent of [first, second]) await agent.call("say", { pass: true });
  await expect.poll(async () => (await server.call(getNegotiation, { room })).round).toBe(1);
  return joined;
}

describe("tools/list", () => {
  function expectPlainlyTyped(schema: JsonSchema, where: string) {
    expect(schema.type, where).toMatch(/^(object|array|string|number|integer|boolean)$/);
    expect(
      Object.keys(schema).filter((key) => /^(\$|anyOf|oneOf|allOf)/.test(key)),
      where,
    ).toEqual([]);
    const inside = Object.entries({
      ...schema.properties,
      items: schema.items,
      values: schema.additionalProperties,
    }).filter(([, field]) => field);
    if (where.includes(".") && ["object", "array"].includes(schema.type as string))
      expect(inside, where).not.toEqual([]);
    for (const [name, field] of inside) expectPlainlyTyped(field as JsonSchema, `${where}.${name}`);
  }

  test("keeps to what the pickiest client takes, in a small budget", async () => {
    const { client } = await untilTestEnds(connectOverStdio(server, []));
    const { tools } = await client.listTools();

    for (const tool of tools) {
      expect(tool.name).toMatch(/^[a-z_]{1,29}$/);
      expect(tool.description!.length).toBeLessThan(500);
      expectPlainlyTyped(tool.inputSchema as JsonSchema, tool.name);
    }
    expect(tools.length).toBeLessThanOrEqual(20);
    // Four bytes to a token overstates it: OpenAI's o200k tokenizer takes 4.3 of this JSON.
    expect(Buffer.byteLength(JSON.stringify(tools)) / 4).toBeLessThan(3500);
  });

  test("offers no way to settle a session or drop a seat", async () => {
    const { tools } = await (await overHttp()).client.listTools();

    // What the plan tool drops is a task.
    const actions = tools
      .filter(({ name }) => name !== "plan")
      .flatMap((tool) => (tool.inputSchema.properties?.action as JsonSchema)?.enum ?? []);
    expect(actions).toContain("abort");
    expect([...actions, ...tools.map((tool) => tool.name)].join(" ")).not.toMatch(
      /decide|drop|delete/,
    );
  });
});

describe("a mistake is a result that says what to do", () => {
  test.each([
    ["plan", { action: "claim" }, "id: is required for the action claim"],
    ["plan", { action: "finish" }, "action: must be one of list, next"],
    [
      "memory_write",
      { key: "a", content: "b" },
      "no field content. Its fields are: room, handle, key, text",
    ],
    ["memory_read", { key: "missing" }, "missing"],
    ["catch_up", { room: "nowhere" }, 'no room "nowhere"'],
  ])("%s %j", async (name, input, advice) => {
    const { client } = await overHttp(await server.newRoom(), "builder");

    expect(await client.callTool({ name, arguments: input })).toMatchObject({
      isError: true,
      structuredContent: {
        error: { code: expect.any(String), detail: expect.stringContaining(advice) },
      },
    });
  });

  test("an agent that the door does not know is asked for its room and its name", async () => {
    const [room] = [await server.newRoom(), await server.newRoom()];
    const agent = await overHttp();

    expect((await agent.call("plan", { action: "next" })).error.detail).toContain(room);
    expect((await agent.call("plan", { action: "next", room })).error.detail).toContain("handle");
  });
});

test("an unknown tool, or a call without a name, is an error of the protocol", async () => {
  const { client } = await overHttp();
  const headers = { accept: "application/json, text/event-stream" };

  await expect(client.callTool({ name: "remember" })).rejects.toMatchObject({
    code: -32602,
    message: expect.stringContaining("memory_write"),
  });
  for (const method of ["tools/call", "initialize"]) {
    const body = { jsonrpc: "2.0", id: 1, method, params: {} };
    expect((await server.request("POST", "/mcp", body, headers)).body.error.code).toBe(-32602);
  }
});

test.each(["HTTP", "stdio"] as const)("revision 2026-07-28 is served over %s", async (kind) => {
  const room = await server.newRoom();
  const client = await connectWithoutHandshake(server, kind, room);
  onTestFinished(() => client.close());

  const note = { handle: "builder", key: "note" };
  await client.callTool({ name: "memory_write", arguments: { ...note, text: "Hello" } });

  expect(client.getInstructions()).toContain("catch_up");
  const inCheckout = kind === "stdio" ? ["forecast", "peek"] : [];
  expect((await client.listTools()).tools).toEqual([
    ...(await (await overHttp()).client.listTools()).tools,
    ...inCheckout.map((name) => expect.objectContaining({ name })),
  ]);
  expect(await client.callTool({ name: "memory_read", arguments: note })).toMatchObject({
    structuredContent: { text: "Hello" },
  });
  await expect(client.callTool({ name: "remember" })).rejects.toMatchObject({ code: -32602 });
});

test("JSON sent as a string, and null for what is not given, are understood", async () => {
  const agent = await overHttp(await server.newRoom(), "builder");

  await agent.call("memory_write", { key: "note", text: "[1]", tags: '["a", "b"]', hash: null });

  expect(await agent.call("memory_read", { key: "note", offset: "0" })).toMatchObject({
    text: "[1]",
    tags: ["a", "b"],
  });
});

test("another's note is replaced only by an agent that has read it, and a long one comes in pages", async () => {
  const agent = await overHttp(await server.newRoom(), "builder");
  const text = "🐘".repeat(15_000);
  await agent.call("memory_write", { key: "note", text: "A draft", handle: "author" });
  await agent.call("memory_write", { key: "note", text, handle: "author" });

  expect((await agent.call("memory_write", { key: "note", text: "Blind" })).error.detail).toMatch(
    /memory_read.*hash/,
  );
  const first = await agent.call("memory_read", { key: "note" });
  const second = await agent.call("memory_read", { key: "note", offset: first.next_offset });

  expect([first.text + second.text, second.next_offset]).toEqual([text, undefined]);
  expect(
    (await agent.call("memory_write", { key: "note", text: "Read", hash: first.hash })).version,
  ).toBe(3);
});

test("an expected agent is told on its next result, and open_asks gives a call that works", async () => {
  const room = await server.newRoom();
  const [host, guest] = [await overHttp(room, "host"), await overStdio(room, "guest")];
  await host.call("session", { action: "create", topic: "Caching", expect: ["host", "guest"] });

  expect((await guest.call("plan", { action: "list" })).notices).toEqual([
    expect.stringContaining("“Caching” is waiting for you to join"),
  ]);
  const [{ next }] = (await guest.call("open_asks")).asks;
  await guest.call(next.tool, { ...next.input, intent: "Keep it simple", wait: false });

  expect((await guest.call("open_asks")).asks).toEqual([]);
});

test("a decision of one round costs each seat two calls", async () => {
  const room = await server.newRoom();
  const [host, guest] = [await overHttp(room, "host"), await overHttp(room, "guest")];
  const descriptions = { cache: { redis: "One node, with no persistence" } };
  const tasks = [{ issue: "cache", option: "redis", text: "Add the client", owner: "guest" }];

  const opening = host.call("session", {
    action: "create",
    issues,
    descriptions,
    expect: ["guest"],
    wait: true,
  });
  await expect
    .poll(async () => (await server.call(getNegotiation, { room })).state)
    .toBe("waiting");
  const tick = await guest.call("session", { action: "join", tasks, wait: true });
  expect([await opening, tick]).toMatchObject(Array(2).fill({ type: "tick", descriptions, tasks }));

  const accept = { ...tick.next.input, handle: undefined, action: "accept", confidence: 0.9 };
  const outcomes = await Promise.all([host, guest].map((agent) => agent.call("reply", accept)));
  const quality = expect.stringContaining("The agreement is genuine");
  expect(outcomes).toMatchObject(Array(2).fill({ type: "consensus", quality }));
});

test("two agents that declare work in one checkout are each told once", async () => {
  const room = await server.newRoom();
  const [one, two] = [await overHttp(room, "one"), await overHttp(room, "two")];
  for (const agent of [one, two])
    await agent.call("presence", { intent: "refactor", root: "/shop" });

  expect((await one.call("rooms")).notices).toEqual([
    expect.stringMatching(/^Collision: one and two/),
  ]);
  expect((await one.call("rooms")).notices).toBeUndefined();
  expect((await server.call(listPresences, { brain: "/shop" })).collisions).toHaveLength(1);
});

test("a message for an agent is a notice on its next result, once, and can be waited for", async () => {
  const room = await server.newRoom();
  const [asker, helper] = [await overHttp(room, "asker"), await overHttp(room, "helper")];
  await asker.call("messages", { text: "@helpers, anyone?" });
  await asker.call("messages", { text: "@helper, which port?" });

  expect((await helper.call("rooms")).notices).toEqual([
    `asker wrote to you in ${room}: “@helper, which port?”`,
  ]);
  expect((await helper.call("rooms")).notices).toBeUndefined();

  const waiting = asker.call("messages", {
    wait: true,
    after: (await server.call(awaitNews, { room, timeout_s: 0 })).cursor,
  });
  await helper.call("messages", { text: "8000", to: "asker" });
  expect(await waiting).toMatchObject({
    messages: [{ from: "helper", text: "8000" }],
    next: { tool: "messages", input: { wait: true, after: expect.any(Number) } },
  });

  await helper.call("session", { action: "create", issues, expect: ["asker", "helper"] });
  expect(await asker.call("messages", { wait: true })).toMatchObject({
    asks: [expect.anything()],
    after: expect.any(Number),
  });
});

test("a question goes through the tools, and a refusal carries notices too", async () => {
  const room = await server.newRoom();
  const [curious, expert] = [await overHttp(room, "curious"), await overHttp(room, "expert")];
  const question = { action: "ask", text: "Which port?", options: ["80"], to: "expert" };
  const { id } = await curious.call("events", question);

  expect((await expert.call("open_asks", { wait: true })).inbox).toEqual([
    `curious asks you in ${room}: “Which port?” Options: 80. Call the events tool with action answer, id ${id}.`,
  ]);
  await expert.call("events", { action: "answer", id, text: "80" });

  expect(await curious.call("events", { action: "resolve", id: "00000000" })).toMatchObject({
    error: { code: "message_not_found" },
    notices: [`expert answered “Which port?” in ${room}: “80”`],
  });

  await expert.call("messages", { text: `${"Long ".repeat(700)}end`, to: "curious" });
  const misspelt = await curious.call("events", { actoin: "list" });
  expect(misspelt).toMatchObject({
    error: { code: "invalid" },
    notices: [expect.stringMatching(/…” That is/)],
  });

  const [{ rest }] = (await curious.call("messages")).messages;
  const whole = await curious.call("events", { action: "list", id: rest.slice(-8) });
  expect(whole.events[0].text).toMatch(/end$/);
});

test("the loser of a race to open a session is shown the agenda that won", async () => {
  const room = await server.newRoom();
  await (await overHttp(room, "quick")).call("session", { action: "create", issues });

  const result = await (
    await overHttp(room, "slow")
  ).call("session", { action: "create", issues: { caches: ["redis"] } });

  expect(result).toMatchObject({
    created: false,
    issue_options: issues,
    next: { input: { action: "join" } },
  });
});

test("no agent accepts an offer that it has not been shown", async () => {
  const room = await server.newRoom();
  const [first, second] = [await overStdio(room, "first"), await overHttp(room, "second")];
  await seatTwo(room, first, second);

  for (const agent of [first, second]) {
    expect(await agent.call("reply", { action: "accept" })).toMatchObject({
      recorded: false,
      type: "tick",
      round: 1,
    });
  }
  expect((await server.call(getNegotiation, { room })).pending_replies).toEqual([
    "first",
    "second",
  ]);

  const receipt = await first.call("reply", { action: "accept" });
  expect([receipt.recorded, receipt.notices]).toEqual([true, undefined]);
  expect(await second.call("reply", { action: "accept", round: 1, wait: true })).toMatchObject({
    type: "consensus",
    reason: "agreed",
  });
});

test("both transports carry on across a kill, and an abandoned wait loses no tick", async () => {
  const room = await server.newRoom();
  const [first, second] = [await overStdio(room, "first"), await overHttp(room, "second")];
  const [, { next }] = await seatTwo(room, first, second);
  await second.call("reply", { action: "reject", round: 1 });
  await expect(second.call("await_turn", {}, AbortSignal.timeout(200))).rejects.toThrow();
  await first.call("reply", { action: "counter_offer", round: 1, offer: { cache: "none" } });

  await server.kill();
  expect((await first.call("await_turn")).error.code).toBe("unreachable");
  await server.restart();

  const tick = { type: "tick", round: 2, current_offer: { cache: "none" } };
  expect(await first.call("await_turn")).toMatchObject(tick);
  expect(await second.call(next.tool, next.input)).toMatchObject(tick);
});

test("a page from another site cannot reach the tools", async () => {
  const body = { jsonrpc: "2.0", id: 1, method: "tools/list" };

  expect(
    (await server.request("POST", "/mcp", body, { origin: "https://other.example" })).status,
  ).toBe(403);

  const accept = "application/json, text/event-stream";
  const answer = await server.request("POST", "/mcp", body, { accept });
  expect([answer.status, answer.headers.get("x-content-type-options")]).toEqual([200, "nosniff"]);
});
