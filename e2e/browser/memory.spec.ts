import type { Page } from "@playwright/test";
import {
  deleteMemory,
  getMemory,
  listMemoryHistory,
  writeMemories,
} from "@/lib/modules/memory/contract";
import { postMessage } from "@/lib/modules/messages/contract";
import { remember } from "./agents";
import { button, expect, expectAccessible, region, submitTwice, test, visit } from "./fixtures";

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
  await page.getByLabel("Tags").fill("mine");
  const value = "first\n\nmiddle\n\nlast, by an agent";
  await server.call(writeMemories, {
    room,
    items: [{ key: "work/notes", value, tags: ["theirs"], created_by: "builder" }],
  });
  await expect(page.getByRole("group", { name: "Their change" })).toContainText("by an agent");
  await expectAccessible(page);

  await page.reload();
  await button(page, "Combine both").click();
  await button(page, "Save").click();
  await expect(page.getByRole("article")).toContainText("Version 3 by owner");
  const saved = await server.call(getMemory, { room, key: "work/notes" });
  expect(saved.content_text).toBe("first, by me\n\nmiddle\n\nlast, by an agent");
  expect(saved.tags).toEqual(["theirs", "mine"]);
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
  await page.getByLabel("Tags").fill("urgent");
  await remember(server, room, "work/notes", "theirs");
  await button(page, "Save").click();
  await button(page, "Save mine as a copy").click();

  await expect(page.getByRole("article")).toContainText(/notes-copy-2.*mine/);
  expect((await server.call(getMemory, { room, key: "work/notes" })).content_text).toBe("theirs");
  expect((await server.call(getMemory, { room, key: "work/notes-copy-2" })).tags).toEqual([
    "urgent",
  ]);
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
  await text(page).fill('{"ok": true,}');
  await button(page, "Save").click();
  await expect(page.getByText("no longer valid JSON")).toBeVisible();
  await text(page).fill('{"ok": true}');
  await button(page, "Save").click();
  await expect(page.getByRole("article")).toContainText("Version 2");
  expect((await server.call(getMemory, { room, key })).value).toEqual({ ok: true });

  await button(page, "Delete this memory").click();
  await remember(server, room, key, "written meanwhile");
  await expect(page.getByRole("group", { name: "Their change" })).toContainText(
    "written meanwhile",
  );
  await button(page, "Delete it anyway").click();
  await expect(page.getByText("No memories yet.")).toBeVisible();

  await button(region(page, "Recently deleted"), `Restore ${key}`).click();
  await expect(region(page, "Recently deleted")).toBeHidden();
  expect((await server.call(getMemory, { room, key })).content_text).toBe("written meanwhile");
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

test("a new note survives a reload, is refused in plain words, and is saved once", async ({
  page,
  server,
  room,
}) => {
  await remember(
    server,
    room,
    "decisions/db",
    "---\naliases: [Store]\n---\n# Database\n\n## Why so\n\nBecause.",
  );
  await visit(page, `/rooms/${room}/memory?new`);
  await page.getByLabel("Key").fill("Decisions/x");
  await text(page).fill(
    "[[Store#Why so|why]], [bare](../decisions/db), [down](#end) and more.[^1]\n\n## End\n\n[^1]: Small print.",
  );
  const asked = page.waitForEvent("dialog");
  await page.reload();
  expect((await asked).type()).toBe("beforeunload");

  await button(page, "Save").click();
  await expect(page.getByText('clashes with "decisions/"')).toBeVisible();
  await page.getByLabel("Key").fill("work//x");
  await button(page, "Save").click();
  await expect(page.getByText(/^Key: must have a name/)).toBeVisible();
  await button(page, "Discard").click();
  await button(page, "Cancel").click();

  await page.getByLabel("Key").fill("work/x");
  await page.getByLabel("Preview").check();
  await expect(page.getByRole("link", { name: "bare" })).toHaveAttribute("href", /decisions\/db$/);
  await submitTwice(button(page, "Save"));

  const note = page.getByRole("article");
  for (const [name, target] of [
    ["down", "End"],
    ["1", "Small print"],
    ["why", "Why so"],
  ]) {
    await note.getByRole("link", { name, exact: true }).click();
    await expect(page).toHaveURL(/#user-content-/);
    await expect(note.locator(`[id="${new URL(page.url()).hash.slice(1)}"]`)).toContainText(target);
    if (name === "1") await expectAccessible(page);
    await page.evaluate(() => history.replaceState(null, "", location.pathname));
  }
});

test("a note is renamed, compared and restored, and Ctrl+K finds what is current", async ({
  page,
  server,
  room,
}) => {
  await remember(server, room, "work/plan", "Walruses need ice.");
  await remember(server, room, "work/plan", "asdf todo");
  await server.call(postMessage, { room, sender_handle: "bo", content: "The walrus has been fed" });
  await visit(page, `/rooms/${room}/memory/work/plan`);

  await button(page, "Rename this memory").click();
  await page.getByLabel("New key").fill("context/ice");
  await button(page, "Rename").click();
  await expect(page).toHaveURL(/context\/ice$/);
  await page.getByRole("link", { name: "History" }).click();
  await page.getByRole("link", { name: "Version 2" }).click();
  await expect(page.getByRole("deletion")).toContainText("Walruses need ice.");
  await expectAccessible(page);
  await page.getByRole("link", { name: "Version 1" }).click();
  await button(page, "Restore version 1").click();
  await expect(page.getByRole("article")).toContainText("Walruses need ice.");
  expect((await server.call(listMemoryHistory, { room, key: "context/ice" })).total).toBe(4);

  await page.keyboard.press("Control+k");
  await page.keyboard.type("walrus");
  const results = page.getByRole("list", { name: "Results" }).getByRole("link");
  await expect(results).toHaveCount(2);
  await expectAccessible(page);
  await server.call(deleteMemory, { room, key: "context/ice" });
  await expect(results).toHaveText([/Message from bo/]);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/\?message=/);
});

test("a long folder is paged, and the reference opens at the route in its address", async ({
  page,
  server,
  room,
}) => {
  const items = Array.from({ length: 14 }, (_, n) => ({
    key: `adr/${n}`,
    value: `# Record ${n}`,
    created_by: "ada",
  }));
  await server.call(writeMemories, { room, items });
  await visit(page, `/rooms/${room}/memory/adr`);
  await button(page, "Show older notes").click();
  await expect(page.getByRole("link", { name: /^Record/ })).toHaveCount(14);

  await visit(page, "/reference#write_memories");
  await expect(page.locator("#write_memories").getByText("base_hash?")).toBeInViewport();
});
