import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { hangs, says, useModelStandIn } from "@/lib/modules/llm/testing/stand-in";
import { writeMemories } from "@/lib/modules/memory/contract";
import { decideNegotiation } from "@/lib/modules/sessions/contract";
import { Team } from "@/lib/modules/sessions/testing/team";
import { enterRoom } from "../support/cli";
import { useServer } from "../support/use-server";

const model = useModelStandIn();
const server = useServer(model.env);

it("shows the graph to a terminal and to an agent, and the model to the doctor", async () => {
  const { room, shell } = await enterRoom(server);
  const notes = {
    "failed/sqlite": "SQLite locked up.",
    "decisions/db": "This replaces failed/sqlite.",
  };
  const items = Object.entries(notes).map(([key, value]) => ({
    key,
    value,
    created_by: "planner",
  }));
  await server.call(writeMemories, { room, items });

  const replaces = "decisions/db supersedes failed/sqlite";
  expect(await shell.ok("mycelium graph show")).toMatch(
    new RegExp(`SQLite +1 link\n +${replaces}`),
  );
  expect(await shell.ok("mycelium graph query sqlite")).toContain("failed/sqlite mentions SQLite");
  expect(await shell.ok("mycelium graph path decisions/db SQLite")).toBe(
    `${replaces}\nfailed/sqlite mentions SQLite\n`,
  );
  expect(await shell.ok("mycelium doctor")).toMatch(/ok +model +stand-in answered/);

  const params = { name: "graph", arguments: { room, intent: "sqlite" } };
  const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params };
  const { body } = await server.request("POST", "/mcp", call, {
    accept: "application/json, text/event-stream",
  });
  expect(JSON.stringify(body)).toContain(replaces);
});

it("writes the model's tasks once when the server is killed while it asks for them", async () => {
  const room = await server.newRoom();
  const team = new Team(server, room);
  model.play("plan", hangs, says({ tasks: [{ issue: "day", task: "Book Friday" }] }));
  await team.open({ issues: { day: ["monday", "friday"] } });
  const deciding = server.call(decideNegotiation, { room, offer: { day: "friday" } });
  await expect.poll(() => model.asked("plan")).toHaveLength(1);
  await Promise.allSettled([deciding, server.kill()]);
  await server.restart();

  expect(await team.consensus()).toMatchObject({ reason: "decided", plan_source: "model" });
  expect(await team.messages("coordination_consensus")).toHaveLength(1);
  const plan = readFileSync(path.join(server.dataDir, "rooms", room, "plan/tasks.md"), "utf8");
  expect(plan.match(/^- \[ \] .* \(/gm)).toEqual(["- [ ] day: friday → Book Friday ("]);
});
