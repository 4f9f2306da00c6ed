import { readFile } from "node:fs/promises";
import { addTask, claimTask, releaseTask } from "@/lib/modules/plan/contract";
import { accept, GENUINE, openSession, say, STEAMROLLED, takeSeats } from "./agents";
import { button, expect, region, test, visit } from "./fixtures";

test("a consensus appears in an open room page, in words and in the plan", async ({
  page,
  server,
  room,
}) => {
  await visit(page, `/rooms/${room}`);
  await openSession(server, room, "Pick a queue");
  const card = page.getByRole("article", { name: "Pick a queue" });
  await accept(server, room, { planner: GENUINE.planner, builder: GENUINE.builder });
  await expect(card).toContainText(/Waiting for reviewer.*Interim score/);

  await accept(server, room, { reviewer: GENUINE.reviewer });
  await expect(card).toContainText(/^Genuine.*The agreement.*Confidence0\.85/);
  await expect(region(page, "Plan")).toContainText("0/1");
  const activity = region(page, "Activity");
  await expect(activity).toContainText(/Consensus \(genuine\).*builder accepted, 85% sure/);
  await expect(activity.getByText("Round 1:")).toHaveCount(1);
  await expect(activity).not.toContainText(/[{}]/);
});

test("a steamrolled decision says who deferred to whom, and waits for the person", async ({
  page,
  server,
  room,
}) => {
  const id = await openSession(server, room, "Pick a queue");
  await visit(page, `/rooms/${room}/sessions/${id}`);
  await accept(server, room, STEAMROLLED);

  await expect(page.getByRole("article")).toContainText(
    /^Contested.*builder and reviewer deferred to planner/,
  );
  await expect(region(page, "Seats")).toContainText("The view of builder");
  await expect(page).toHaveTitle(/^\(1\) Pick a queue/);
  await page.getByRole("article").getByRole("link", { name: "Plan", exact: true }).click();
  await expect(page.getByRole("article").getByRole("checkbox")).toHaveCount(1);
});

test("the owner starts a session, takes a seat, drops another and settles it", async ({
  page,
  server,
  room,
}) => {
  await visit(page, `/rooms/${room}`);
  await button(page, "Start a session").click();
  await page.getByLabel("What is to be decided").fill("Pick a queue");
  await page.getByLabel("Issue 1", { exact: true }).fill("queue");
  await page.getByLabel("Options for issue 1").fill("postgres, redis");
  await button(page, "Open session").click();
  await button(page, "Take a seat").click();
  await page.getByLabel("What you want").fill("Fewer servers");
  await button(page, "Join").click();
  await takeSeats(server, room, ["planner", "builder"]);
  await button(page, "Start now").click();

  await button(page, "Answer as owner").click();
  await button(page, "Send answer").click();
  await expect(page.getByRole("article")).toContainText("Waiting for planner and builder.");
  await button(page, "Drop a seat").click();
  await page.getByLabel("Seat", { exact: true }).selectOption("builder");
  await button(page, "Drop seat").click();
  await expect(page.getByRole("article")).toContainText("Waiting for planner.");

  await button(page, "Settle").click();
  await page.getByLabel("queue", { exact: true }).selectOption("redis");
  await button(page, "Settle session").click();
  await expect(page.getByRole("article")).toContainText(/^Decided.*queueredis/);
});

test("a claim is shown and freed, and a tick reaches the file", async ({ page, server, room }) => {
  const { id } = await server.call(addTask, { room, text: "Parse the header" });
  await visit(page, `/rooms/${room}`);
  await page.getByRole("button", { name: "0/1" }).click();
  await server.call(claimTask, { room, id, handle: "builder" });
  await expect(region(page, "In progress")).toContainText("Parse the headerbuilder");
  await button(page, "Free it from builder").click();
  await expect(page.getByText("claimed by builder")).toHaveCount(0);

  await page.getByRole("checkbox", { name: "Parse the header" }).check();
  await expect(page.getByRole("button", { name: "1/1" })).toBeVisible();
  const file = await readFile(`${server.dataDir}/rooms/${room}/plan/tasks.md`, "utf8");
  expect(file).toContain("- [x] Parse the header");
  await expect(region(page, "Activity").getByRole("listitem")).toContainText([
    /owner ticked a task:\s*Parse the header/,
    "owner freed builder’s task",
    "builder claimed a task",
    "added a task",
  ]);
});

test("a concern moves through the ledger and stays one line of the activity", async ({
  page,
  room,
}) => {
  await visit(page, `/rooms/${room}`);
  await page.getByRole("radio", { name: "Concern" }).check();
  await page.getByLabel("Write to the room").fill("The export drops rows");
  await button(page, "Send").click();
  await button(page, "Start").click();
  await expect(region(page, "Ledger")).toContainText("in progress");
  await button(page, "Resolve").click();

  await expect(region(page, "Ledger")).toContainText("No open actions or concerns.");
  await expect(region(page, "Activity").getByRole("listitem")).toHaveText([/concern · resolved/]);
});

test("the activity pages through every message and task change, and says who freed what", async ({
  page,
  server,
  room,
}) => {
  await say(server, room, "The very first");
  const { uid: id } = await server.call(addTask, { room, text: "Hot potato", handle: "planner" });
  for (let turn = 0; turn < 55; turn++) {
    await server.call(claimTask, { room, id, handle: "builder" });
    await server.call(releaseTask, { room, id }, { handle: "owner" });
  }
  const activity = region(page, "Activity");

  await visit(page, `/rooms/${room}`);
  await expect(activity).toContainText("owner freed builder’s task");
  await expect(async () => {
    await activity
      .getByRole("group", { name: /^Messages/ })
      .evaluate((feed) => feed.scrollBy(0, 1e5));
    await expect(activity).toContainText(/planner added a task.*The very first/, { timeout: 300 });
  }).toPass();

  await activity.getByRole("radio", { name: "Concern" }).check();
  await page.getByLabel("Write to the room").fill("@bilder. Stop");
  await page.keyboard.press("Enter");
  await expect(activity.getByRole("status")).toContainText("Did you mean builder?");
  await expect(activity.getByRole("radio", { name: "Message" })).toBeChecked();
});
