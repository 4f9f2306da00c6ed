import { askQuestion, takeInbox } from "@/lib/modules/inbox/contract";
import { postMessage } from "@/lib/modules/messages/contract";
import { addTask, setPlanTitle, toggleTask } from "@/lib/modules/plan/contract";
import { TestServer } from "../support/test-server";
import { say } from "./agents";
import { button, expect, expectAccessible, region, test, visit } from "./fixtures";

test("an empty Hall offers a demo, which plays two decisions that differ and seats the visitor", async ({
  page,
}) => {
  const server = new TestServer();
  await server.start();
  try {
    // The demo pauses between steps for a watcher's sake.
    await page.addInitScript(`
      const wait = setTimeout;
      window.setTimeout = (run, ms, ...rest) => wait(run, ms < 1000 ? ms / 4 : ms, ...rest);`);
    await visit(page, server.url);
    await expect(page.getByText("No agents visible right now.")).toBeVisible();
    await expect(page.getByText("mycelium connect claude-code")).toBeVisible();
    await expectAccessible(page);

    const demo = page.getByRole("complementary", { name: "Demo" });
    await button(page, "Play the demo").click();
    await expect(region(page, "Working now")).toContainText("demo-planner");
    await page.reload();
    await expect(page.getByText("The Hall is quiet.")).toBeVisible();
    await expect(page.getByText("No agents visible right now.")).toBeVisible();

    await button(page, "Play the demo").click();
    await expect(demo).toContainText("The demo is over", { timeout: 90_000 });
    await expect(region(page, "Your seat")).toContainText("Choose the plan");
    await page.getByRole("link", { name: "Hall", exact: true }).click();
    await expect(page.getByRole("note", { name: "Collision" }).first()).toBeVisible();
    await expectAccessible(page);

    await demo.getByRole("link", { name: "Open the room" }).click();
    await expect(region(page, "Sessions").getByText("Genuine", { exact: true })).toBeVisible();
    await expect(region(page, "Sessions").getByText("Contested", { exact: true })).toBeVisible();
    await page
      .getByRole("button", { name: /\d\/\d/ })
      .first()
      .click();
    await expectAccessible(page);

    await page.getByRole("link", { name: "Open the Table" }).last().click();
    await expect(region(page, "Offers by round")).toBeVisible();
    await expectAccessible(page);

    await page.getByRole("link", { name: "Decision", exact: true }).click();
    await expect(button(page, "Edit")).toBeVisible();
    await expectAccessible(page);

    await page.getByRole("link", { name: "Hall", exact: true }).click();
    await server.request("DELETE", "/api/rooms/demo");
    await expect(page.getByText("No agents visible right now.")).toBeVisible();
    await expect(demo).toHaveCount(0);

    await server.kill();
    await expect(region(page, "Working now")).toContainText("it is not known who is working");
  } finally {
    await server.dispose();
  }
});

test("a room's card and the tab's title follow what happens in the room", async ({
  page,
  server,
  room,
}) => {
  await visit(page, "/");
  await server.call(setPlanTitle, { room, text: "Ship the importer" });
  await server.call(addTask, { room, text: "Parse the header" });
  await say(server, room, "The export drops rows", "concern");

  await expect(region(page, "Rooms")).toContainText(
    /Ship the importer.*1 open concern.*0 of 1 done/,
  );
  await expect(region(page, "Waiting for you")).toContainText("The export drops rows");
  await expect(page).toHaveTitle("(1) Mycelium Hall");

  await button(page, "Resolve").click();
  await expect(page).toHaveTitle("Mycelium Hall");
});

test("a message to the person notifies them once they have opted in, and can be dismissed", async ({
  page,
  server,
  room,
}) => {
  // A headless browser has no desktop on which to show one.
  await page.addInitScript(`
    window.shown = [];
    document.hasFocus = () => false;
    window.Notification = class {
      static requestPermission = async () => "granted";
      constructor(title, { body }) { shown.push(body); }
    };`);
  const ask = (content: string) =>
    server.call(postMessage, {
      room,
      content,
      message_type: "direct",
      sender_handle: "builder",
      recipient_handle: "owner",
    });

  await visit(page, "/");
  await ask("Before opting in");
  await expect(page).toHaveTitle(/^\(1\)/);
  await button(page, "Notify me when something waits").click();
  await ask("May I drop the old table?");
  await expect.poll(() => page.evaluate("shown")).toEqual(["May I drop the old table?"]);

  await button(page, "Dismiss").first().click();
  await page.reload();
  await expect(page).toHaveTitle(/^\(1\)/);
});

test("someone who comes back to two rooms and five agents answers from a phone's first screen", async ({
  page,
  server,
  room,
}) => {
  const other = await server.newRoom();
  const agents = ["ada", "bo", "cy", "di", "ed"];
  for (const [at, handle] of agents.entries()) {
    const task = { room: at % 2 ? other : room, handle };
    const { uid: id } = await server.call(addTask, { ...task, text: `Part ${at}`, claim: true });

    if (at < 3) await server.call(toggleTask, { ...task, id });
    else
      await server.call(askQuestion, {
        ...task,
        task: id,
        text: `Key for ${handle}?`,
        options: ["Test", "Live"],
      });
  }
  await say(server, room, "@Owner the build is red");
  const waiting = region(page, "Waiting for you");
  const toldTo = async (handle: string) => (await server.call(takeInbox, { handle })).items;

  await visit(page, "/");
  await expect(region(page, "Since you left")).toContainText(/Part 2 cy.*Stuck.*Part 4/);
  await expectAccessible(page);

  await page.setViewportSize({ width: 390, height: 844 });
  await expect(page.getByText("3 done by cy, bo and ada · 2 stuck · 3 need you")).toBeInViewport();
  await expect(button(waiting, "Live").last()).toBeInViewport({ ratio: 1 });
  await button(waiting, "Live").first().dblclick({ delay: 150 });
  await expect.poll(() => toldTo("di")).toMatchObject([{ kind: "answer", text: "Live" }]);
  await expect(button(waiting, "Other…")).toHaveCount(1);
  await button(waiting, "Other…").click();
  await page.getByLabel("Reply to ed").fill("Neither");
  await page.keyboard.press("Enter");
  await expect.poll(() => toldTo("ed")).toMatchObject([{ text: "Neither" }]);

  await waiting.getByRole("link", { name: "Message from reviewer" }).click();
  const linked = page.getByRole("article", { name: "Linked message" });
  await expect(linked.getByLabel("Reply to reviewer")).toBeInViewport();
  await linked.getByLabel("Reply to reviewer").fill("On it");
  await button(linked, "Answer").click();
  await expect(page).toHaveTitle(/^[^(]/);
  await server.request("DELETE", `/api/rooms/${other}`);
});

test("a room is created and deleted, and its address then says that it is gone", async ({
  page,
}) => {
  await visit(page, "/");
  await button(page, "New room").click();
  await page.getByLabel("Name", { exact: true }).fill("two words");
  await button(page, "Create room").click();
  await expect(page.getByRole("dialog")).toContainText("must be letters");

  await page.getByLabel("Name", { exact: true }).fill("設計");
  await button(page, "Create room").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("設計");
  await button(page, "Delete this room").click();
  await button(page, "Delete room").click();
  await expect(region(page, "Working now")).toBeVisible();

  await visit(page, "/rooms/設計");
  await expect(page.getByRole("heading", { name: "No such room" })).toBeVisible();
  expect((await page.goto("/nowhere"))?.status()).toBe(404);
  await expect(page.getByRole("link", { name: "Back to the Hall" })).toBeVisible();
});
