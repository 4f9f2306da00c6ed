import { say } from "./agents";
import { expect, region, test, visit } from "./fixtures";

test("seven tabs share one stream, and another takes over when its reader closes", async ({
  context,
  server,
  room,
}) => {
  let streams = 0;
  context.on("request", (request) => (streams += Number(request.url().includes("/api/stream"))));
  const tabs = [];
  while (tabs.length < 7) {
    const tab = await context.newPage();
    await visit(tab, `/rooms/${room}`);
    tabs.push(tab);
  }

  await say(server, room, "Heard by all");
  for (const tab of tabs) await expect(region(tab, "Activity")).toContainText("Heard by all");
  expect(streams).toBe(1);

  await tabs.shift()?.close();
  await say(server, room, "Heard by the rest");
  for (const tab of tabs) await expect(region(tab, "Activity")).toContainText("Heard by the rest");
  expect(streams).toBe(2);
});

test("an open page says that the server is gone, keeps what was typed, and catches up", async ({
  page,
  server,
  room,
}) => {
  await say(server, room, "Before");
  await visit(page, `/rooms/${room}`);
  await server.kill();
  await expect(page.getByText("Connection lost.")).toBeVisible();

  const composer = page.getByLabel("Write to the room");
  await composer.fill("Typed meanwhile");
  await composer.press("Enter");
  await expect(region(page, "Activity").getByRole("alert")).toContainText("cannot be reached");
  await expect(composer).toHaveValue("Typed meanwhile");

  await server.start();
  await say(server, room, "After");
  await expect(page.getByText("Connection lost.")).toHaveCount(0);
  await composer.press("Enter");
  const lines = region(page, "Activity").getByRole("listitem");
  await expect(lines).toHaveText([/Typed meanwhile/, /After/, /Before/]);
});
