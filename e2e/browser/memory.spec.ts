import type { Page } from "@playwright/test";
import { getMemory, writeMemories } from "@/lib/modules/memory/contract";
import { remember } from "./agents";
import { button, expect, expectAccessible, region, test, visit } from "./fixtures";

const text = (page: Page) => page.getByLabel("Text", { exact: true });

test("a note with an awkward key is found in the tree and by search", async ({
  page,
  server,
  room,
}) => {
  await remember(
    server,
    room,
    "decisions/100% done? #1",
    "# Hosts\n\nWe name hosts in **DNS**. See [the rest](../context/more.md).",
  );
  await remember(server, room, "context/more", "Lunch is at noon.");
  await visit(page, `/rooms/${room}/memory`);
  await page.getByRole("button", { name: "decisions" }).click();
  await page.getByRole("link", { name: "100% done? #1" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Hosts");
  await page.reload();
  await page.getByRole("link", { name: "the rest" }).click();
  await expect(page.getByRole("article")).toContainText("Lunch is at noon.");

  await page.getByLabel("Search memory").fill("dns");
  const best = region(page, "Best matches").getByRole("listitem").first();
  await expect(best.locator("mark")).toHaveText("DNS");
  await best.getByRole("link").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Hosts");
});

test("an edit that meets another's keeps both, across a reload", async ({ page, server, room }) => {
  await remember(server, room, "work/notes", "first\n\nmiddle\n\nlast");
  await visit(page, `/rooms/${room}/memory/work/notes`);
  await button(page, "Edit").click();
  await text(page).fill("first, by me\n\nmiddle\n\nlast");
  await remember(server, room, "work/notes", "first\n\nmiddle\n\nlast, by an agent");
  await expect(page.getByRole("group", { name: "Their change" })).toContainText("by an agent");
  await expectAccessible(page);

  await page.reload();
  await button(page, "Combine both").click();
  await button(page, "Save").click();
  await expect(page.getByRole("article")).toContainText("Version 3 by owner");
  const saved = await server.call(getMemory, { room, key: "work/notes" });
  expect(saved.content_text).toBe("first, by me\n\nmiddle\n\nlast, by an agent");
});

test("a save is refused over a change that the page has not heard of", async ({
  page,
  server,
  room,
}) => {
  await remember(server, room, "work/notes", "base");
  await page.route("**/api/stream*", () => {});
  await page.goto(`/rooms/${room}/memory/work/notes`);
  await button(page, "Edit").click();
  await text(page).fill("mine");
  await remember(server, room, "work/notes", "theirs");
  await button(page, "Save").click();
  await button(page, "Save mine as a copy").click();

  await expect(page.getByRole("article")).toContainText(/notes-copy-2.*mine/);
  expect((await server.call(getMemory, { room, key: "work/notes" })).content_text).toBe("theirs");
});

test("an object is still an object after an edit, and can be deleted", async ({
  page,
  server,
  room,
}) => {
  const key = "status/build";
  await server.call(writeMemories, {
    room,
    items: [{ key, value: { ok: false }, created_by: "builder" }],
  });
  await visit(page, `/rooms/${room}/memory/${key}`);
  await button(page, "Edit").click();
  await text(page).fill('{"ok": true}');
  await button(page, "Save").click();
  await expect(page.getByRole("article")).toContainText("Version 2");
  expect((await server.call(getMemory, { room, key })).value).toEqual({ ok: true });

  await button(page, "Delete this memory").click();
  await button(page, "Delete memory").click();
  await expect(page.getByText("No memories yet.")).toBeVisible();
});

test("search says when its model is downloading, and when it has only keywords", async ({
  page,
  room,
}) => {
  let state: object = { embeddings: "loading", download: { loaded: 40, total: 100 } };
  await page.route("**/api/health", (route) =>
    route.fulfill({ json: { index_pending: 0, ...state } }),
  );
  await visit(page, `/rooms/${room}/memory`);
  await expect(page.getByRole("search")).toContainText("Downloading the search model: 40%");

  state = { embeddings: "unavailable", reason: "The download failed." };
  await expect(page.getByRole("search")).toContainText("keyword only. The download failed.");
});
