import {
  getTalk,
  joinSession,
  markReady,
  offerOnNeed,
  passTurn,
  spawnSession,
} from "@/lib/modules/sessions/contract";
import { OutsideAgent } from "@/lib/transports/a2a/testing/outside-agent";
import { expect, test, visit } from "./fixtures";

test("an A2A agent's signed line is a bubble, and the round does not wait for it", async ({
  page,
  server,
  room,
}) => {
  const needs = [{ title: "Find a place" }, { title: "Buy the food" }];
  const session = await server.call(spawnSession, { room, needs, expect: ["scout", "cook"] });
  const scout = await OutsideAgent.connect(server.url, "scout");
  const cook = { room, handle: "cook" };
  await visit(page, `/rooms/${room}/sessions/${session.short_id}`);

  await scout.join(room);
  await server.call(joinSession, { room, agent_handle: "cook" }, { door: "mcp" });
  await scout.call("table", { room, action: "offer", need: "Find a place", minutes: 20 });
  await scout.call("table", { room, action: "ready" });
  await server.call(offerOnNeed, { ...cook, need: "Buy the food", minutes: 40 });
  await server.call(markReady, cook);
  await scout.send(await scout.sign({ text: "I know a garden.", intent: "trade", to: "cook" }));

  await expect(page.locator('[data-bubble="scout"]')).toContainText("I know a garden.");
  expect(await server.call(getTalk, { room })).toMatchObject({ round: 1, waiting_for: ["cook"] });
  await server.call(passTurn, cook);
  expect(await server.call(getTalk, { room })).toMatchObject({ round: 2, waiting_for: ["cook"] });
  await server.call(passTurn, cook);
  await expect(page.getByRole("status", { name: "Stage" })).toContainText("Time to choose a plan");
});
