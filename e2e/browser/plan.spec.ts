import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { claimTask, editTask, getPlan, releaseTask } from "@/lib/modules/plan/contract";
import { button, expect, region, test, visit } from "./fixtures";

function planFile(server, room: string, text: string) {
  const folder = `${server.dataDir}/rooms/${room}/plan`;
  mkdirSync(folder, { recursive: true });
  const save = (body: string) => writeFileSync(`${folder}/tasks.md`, body);
  save(text);
  return { save, read: () => readFileSync(`${folder}/tasks.md`, "utf8") };
}

test("the Plan page follows the work, and a task is edited in place", async ({
  page,
  server,
  room,
}) => {
  const file = planFile(server, room, "- [ ] T1 Fix __init__.py\n- [ ] T2 Ship it (after T1)\n");
  await visit(page, `/rooms/${room}/plan`);
  await expect(region(page, "Waiting")).toContainText("T2 Ship itafter T1 Fix __init__.py");
  await server.call(claimTask, { room, id: "T1", handle: "builder" });
  await expect(region(page, "In progress")).toContainText("claimed by builder");

  await region(page, "What waits on what").getByRole("link", { name: "Ship it" }).click();
  await button(page, "Edit the details").click();
  await page.getByLabel("The details", { exact: true }).fill("Mine");
  await server.call(editTask, { room, id: "T2", details: "Theirs" });
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("Theirs");
  await button(page, "Replace it").click();
  await page.getByLabel("New step").fill("Tag it");
  await page.keyboard.press("Enter");
  await page.getByRole("checkbox", { name: "Tag it" }).check();
  await button(page, "Block").click();
  await page.keyboard.type("No key\n");
  await expect(region(page, "Journal")).toContainText("owner blocked it: No key");
  expect(file.read()).toMatch(/\n {2}Mine\n {2}- \[x\] Tag it/);

  await page.goBack();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(region(page, "Blocked")).toContainText("No key");
  await page.getByRole("checkbox", { name: "__init__" }).click();
  await expect(region(page, "Done")).toContainText("by owner");
});

test("a stale page ticks and frees only what it shows, and loses no text", async ({
  page,
  server,
  room,
}) => {
  const filler = Array.from({ length: 100 }, (_, n) => `- [ ] Task ${n}\n`).join("");
  const twins = `# API\n- [ ] Write tests\n# Web\n- [ ] Write tests\n${filler}`;
  const file = planFile(server, room, twins);
  const { uid: id } = await server.call(claimTask, { room, id: "tasks:5", handle: "ana" });
  const stale = await server.call(getPlan, { room });
  await page.route("**/api/rooms/*/plan", (route) => route.fulfill({ json: stale }));
  await visit(page, `/rooms/${room}?plan=tasks`);
  const plan = region(page, "Plan");

  file.save(`Two more\n\n${twins}`);
  await server.call(releaseTask, { room, id, to: "bob" });
  await plan.getByRole("checkbox", { name: "Write tests" }).last().click();
  await expect.poll(file.read).toContain("# API\n- [ ] Write tests\n# Web\n- [x] Write tests");
  await plan.getByRole("button", { name: "Free it from ana" }).click();
  await expect(plan.getByRole("alert")).toContainText("claimed by bob");
  await page.unrouteAll({ behavior: "wait" });

  let fail = () => {};
  const typed = new Promise<void>((resolve) => (fail = resolve));
  await page.route("**/plan/tasks", (route) => typed.then(() => route.abort()), { times: 1 });
  await page.getByLabel("New task").fill("The first");
  await page.keyboard.type("\nThe second");
  fail();
  await button(page, "Try again").click();
  await expect(plan.getByRole("checkbox", { name: "The first" })).toBeVisible();
  await expect(page.getByLabel("New task")).toHaveValue("The second");
});
