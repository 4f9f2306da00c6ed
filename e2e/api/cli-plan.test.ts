import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { addTask, getPlan } from "@/lib/modules/plan/contract";
import { enterRoom } from "../support/cli";
import { connectOverHttp } from "../support/mcp";
import { useServer } from "../support/use-server";

const server = useServer();

/** Twelve tasks with details and steps, of which eight wait on another. */
async function fillPlan(room: string) {
  const uids: string[] = [];
  for (let n = 0; n < 12; n++) {
    const { uid } = await server.call(addTask, {
      room,
      text: `Add the ${n}th endpoint of the orders API`,
      details: "Keep the old route working until the next release.",
      steps: ["It answers 404 for an unknown order", "It is in the OpenAPI document"],
      after: n < 4 ? [] : [uids[n - 4]],
    });
    uids.push(uid);
  }
  return uids;
}

test("catching up, taking a task and finishing it take three commands and under 2,000 bytes", async () => {
  const { shell, room } = await enterRoom(server);
  const uids = await fillPlan(room);

  const runs = [
    await shell.run("mycelium catchup -H ana"),
    await shell.run("mycelium plan task next -H ana"),
  ];
  expect(runs[1].stdout).toMatch(/Keep the old route[^]*It answers 404/);
  runs.push(await shell.run(/mycelium .*/.exec(runs[1].stdout)![0]));
  expect(runs[2].stdout).toContain(`Now ready: ${uids[4]}`);
  expect(Buffer.byteLength(runs.map((run) => run.stdout + run.stderr).join(""))).toBeLessThan(2000);
});

test("the same takes three tool calls and under 2,000 bytes", async () => {
  const { room } = await enterRoom(server);
  const uids = await fillPlan(room);
  const agent = await connectOverHttp(server, { room, handle: "bob" });
  onTestFinished(() => agent.client.close());

  const results = [await agent.call("catch_up", {}), await agent.call("plan", { action: "next" })];
  expect(results[1].task).toMatchObject({
    uid: uids[0],
    details: expect.any(String),
    steps: [{}, {}],
  });
  results.push(await agent.call("plan", { action: "done", id: uids[0] }));
  expect(results[2].task.done).toBe(true);
  expect(Buffer.byteLength(results.map((result) => JSON.stringify(result)).join(""))).toBeLessThan(
    2000,
  );
});

test("a checklist is imported, and its tasks are edited, handed over, blocked and resumed", async () => {
  const { shell, room } = await enterRoom(server);
  const feature = path.join(shell.home, "001-login");
  mkdirSync(feature);
  writeFileSync(
    path.join(feature, "tasks.md"),
    "\uFEFF- [ ] T1 Form\r\n- [ ] T2 Session\r\n",
    "utf16le",
  );

  expect(await shell.ok(`mycelium plan import '${feature}'`)).toContain(
    "Added 2 from the checklist to plan/001-login.md",
  );
  await shell.ok('mycelium plan task edit T2 --after T1 --priority high --step "Expires" -H ana');
  await shell.ok('mycelium plan task release T1 --to bob --note "Half done" -H ana');
  await shell.ok('mycelium plan task block T1 "No design" -H bob');
  expect(await shell.ok("mycelium plan task next -H bob")).toMatch(
    /1 waiting on.*No design[^]*You hold: t-\w+ T1 Form/,
  );
  expect(await shell.ok("mycelium plan task show T1 -H cy")).toContain(
    "ana handed it to bob: Half done",
  );
  expect(await shell.ok("mycelium plan task done T1 --next -H bob")).toMatch(
    /T2 Session.*\n.*Expires/,
  );
  expect((await server.call(getPlan, { room })).tasks[1]).toMatchObject({ claimed_by: "bob" });
});
