import type { Page } from "@playwright/test";
import { listMemories } from "@/lib/modules/memory/contract";
import { listMessages } from "@/lib/modules/messages/contract";
import { getPlan } from "@/lib/modules/plan/contract";
import { getNegotiation } from "@/lib/modules/sessions/contract";
import { cliAgent, type DoorAgent, restAgent, type Seat, toolAgent } from "../support/door-agents";
import { connectOverHttp, connectOverStdio, type McpAgent } from "../support/mcp";
import type { TestServer } from "../support/test-server";
import { openSession } from "./agents";
import { expect, expectAccessible, region, visit } from "./fixtures";
import { callIn, test, visitWithTools } from "./webmcp";

const toolNames = async (page: Page) => (await page.webmcp.tools()).map(({ name }) => name).sort();

test.describe("every door", () => {
  const clients: McpAgent[] = [];
  const overMcp = async (connecting: Promise<McpAgent>, seat: Seat) => {
    const agent = await connecting;
    clients.push(agent);
    return toolAgent(agent.call, seat);
  };
  test.afterEach(() => Promise.all(clients.splice(0).map(({ client }) => client.close())));

  const DOORS: Record<string, (server: TestServer, seat: Seat, page: Page) => Promise<DoorAgent>> =
    {
      rest: async (server, seat) => restAgent(server, seat),
      cli: async (server, seat) => cliAgent(server, seat),
      "mcp-http": (server, seat) => overMcp(connectOverHttp(server), seat),
      "mcp-stdio": (server, seat) => overMcp(connectOverStdio(server, []), seat),
      webmcp: async (_, seat, page) => {
        await visitWithTools(page, `/rooms/${seat.room}`);
        return toolAgent(callIn(page), seat);
      },
    };

  for (const [door, enter] of Object.entries(DOORS)) {
    test(`a day's work goes the same way through ${door}`, async ({ page, server, room }) => {
      const agent = await enter(server, { room, handle: "builder" }, page);
      const peer = restAgent(server, { room, handle: "reviewer" });

      await agent.remember("failed/sqlite", "SQLite locked up under concurrent writers.");
      expect(await agent.search("concurrent writers")).toEqual(["failed/sqlite"]);
      const concern = await agent.raise("Nothing is backed up");
      await agent.addTask("Write the migration");
      await agent.addTask("Review it");
      const task = await agent.claimNext();
      await expect(agent.claim(await peer.claimNext())).rejects.toThrow(/reviewer/);
      expect(await agent.catchUp()).toMatch(
        /Your claims\n.*Write the migration[^]*Nothing is backed up/,
      );
      await agent.finish(task);
      await agent.resolve(concern);

      await agent.open("database", ["postgres", "mysql"], ["builder", "reviewer"]);
      for (const seat of [agent, peer]) await seat.join("Whatever is safest");
      const { round, current_offer } = await agent.awaitTurn();
      for (const seat of [peer, agent]) await seat.answer(round, "accept");
      expect(await agent.awaitTurn()).toMatchObject({
        type: "consensus",
        assignments: current_offer,
      });

      expect((await server.call(getPlan, { room })).tasks).toMatchObject([
        { text: "Write the migration", done: true },
        { text: "Review it", claimed_by: "reviewer" },
        { text: expect.stringContaining("database"), done: false },
      ]);
      expect((await server.call(listMessages, { room, status: "resolved" })).total).toBe(1);
      expect(await server.call(listMemories, { room, prefix: "failed/" })).toMatchObject([
        { created_by: "builder" },
      ]);
    });
  }

  test("one negotiation has a seat on each", async ({ page, server, room }) => {
    const seats: DoorAgent[] = [];
    for (const [handle, enter] of Object.entries(DOORS))
      seats.push(await enter(server, { room, handle }, page));
    const [first, ...others] = seats;
    await first.open("queue", ["nats", "redis", "kafka"], Object.keys(DOORS));
    for (const seat of seats) await seat.join("Keep it simple");

    // All at once, since the talk waits for each seat with tools to pass.
    for (const turn of await Promise.all(seats.map((seat) => seat.awaitTurn())))
      expect(turn).toMatchObject({ type: "tick", round: 1 });
    await first.counter(1, "queue", "kafka");
    for (const seat of others) await seat.answer(1, "reject");
    for (const seat of seats) {
      expect(await seat.awaitTurn()).toMatchObject({ round: 2, current_offer: { queue: "kafka" } });
      await seat.answer(2, "accept");
    }

    for (const seat of seats)
      expect((await seat.awaitTurn()).assignments).toEqual({ queue: "kafka" });
    expect((await server.call(getNegotiation, { room })).participants).toEqual(Object.keys(DOORS));
  });
});

test("every page describes itself, and lists exactly what the browser has", async ({
  page,
  server,
  room,
}) => {
  const session = await openSession(server, room, "Pick a queue");
  const R = `/rooms/${room}`;

  for (const address of [
    "/",
    R,
    `${R}/memory`,
    `${R}/sessions/${session}`,
    "/alliances",
    "/reference",
    "/nowhere",
  ]) {
    await visitWithTools(page, address);
    const inBrowser = await page.webmcp.tools();
    const { tools } = await callIn(page)("list_capabilities");
    const node = await callIn(page)("describe_node");

    expect(inBrowser).toHaveLength(tools.length);
    expect(inBrowser).toEqual(expect.arrayContaining(tools.map(expect.objectContaining)));
    expect(node).toMatchObject({
      protocol: "mikoriza/0.1-mock",
      alliance: null,
      origin: server.url,
    });
    expect(node.tools.toSorted()).toEqual(await toolNames(page));
  }
});

test("tools drop when their page is left, and keep their names across a reload", async ({
  page,
  room,
}) => {
  await visitWithTools(page, `/rooms/${room}`);
  const inRoom = await toolNames(page);
  const { you } = await callIn(page)("catch_up");
  expect(inRoom).toContain("plan");

  await page.reload();
  await expect.poll(() => toolNames(page)).toEqual(inRoom);
  expect((await callIn(page)("catch_up")).you).toBe(you);

  await page.getByRole("link", { name: "Memory", exact: true }).click();
  await expect
    .poll(() => toolNames(page))
    .toEqual([
      "describe_node",
      "list_capabilities",
      "memory_read",
      "memory_search",
      "memory_write",
    ]);
});

test("a call shows in the page at once, and bad input is an error object", async ({
  page,
  room,
}) => {
  await visitWithTools(page, `/rooms/${room}`);
  const indicator = page.getByRole("complementary", { name: "Agent tools" });

  await callIn(page)("messages", { text: "Hello from the tab's agent" });
  await expect(region(page, "Activity")).toContainText("Hello from the tab's agent");
  await expect(indicator).toContainText("messages called");

  expect(await callIn(page)("plan", { action: 7 })).toMatchObject({
    error: { code: "invalid", detail: expect.stringContaining("action") },
  });
  await expect(indicator).toContainText("plan refused");
  expect(await page.webmcp.tools()).toContainEqual(
    expect.objectContaining({
      name: "memory_read",
      annotations: expect.objectContaining({ readOnly: true, untrustedContent: true }),
    }),
  );

  await indicator.getByText("agent tools").click();
  await expectAccessible(page);
});

test("the reference page explains a route", async ({ page }) => {
  await visit(page, "/reference");

  await page.getByText("/api/rooms/{room}/plan/tasks/{id}/claim").click();

  await expect(page.locator("#claim_task")).toContainText(
    /Body.*ttl_seconds\?.*Answers 200.*claimed_by/,
  );
  await expectAccessible(page);
});

test("on a short page the tools' indicator stands clear of the footer", async ({ page }) => {
  await visitWithTools(page, "/tokens");

  const footer = (await page.getByRole("contentinfo").boundingBox())!;
  const indicator = (await page.getByRole("complementary", { name: "Agent tools" }).boundingBox())!;

  expect(Math.round(indicator.y)).toBeGreaterThanOrEqual(Math.round(footer.y + footer.height));
});
