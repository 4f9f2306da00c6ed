import type { Page } from "@playwright/test";
import { deleteMemory, writeMemories } from "@/lib/modules/memory/contract";
import { remember } from "./agents";
import { button, expect, expectAccessible, region, test, visit } from "./fixtures";

const drawing = (page: Page) => page.getByRole("img", { name: /^The graph/ });
const picture = (page: Page) =>
  drawing(page).evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());

test("the graph grows with the room, and the keyboard leads from a concept to its source", async ({
  page,
  server,
  room,
}) => {
  await visit(page, `/rooms/${room}/graph`);
  await expect(page.getByText("Nothing to draw yet.")).toBeVisible();
  await remember(server, room, "context/alone", "Hello.");
  await expect(drawing(page)).toHaveAttribute("aria-busy", "false");
  const unchosen = await picture(page);
  await page.getByRole("button", { name: /^context\/alone/ }).click();
  await expect.poll(() => picture(page)).not.toBe(unchosen);
  await drawing(page).press("Escape");
  await expect(region(page, "Chosen node")).toBeHidden();
  await drawing(page).click();
  await expect(region(page, "Chosen node").getByRole("heading")).toHaveText("context/alone");

  await remember(server, room, "failed/sqlite", "# SQLite `<b>` locks\n\nSQLite locked up.");
  await remember(server, room, "decisions/db", "# Move on\n\nThis supersedes failed/sqlite.");
  await expect(page.getByText("4 nodes · 2 links")).toBeVisible();
  await page.getByLabel("Search the graph").fill("sqlite");
  await page.keyboard.press("Enter");
  await expect(region(page, "Chosen node").getByRole("heading")).toHaveText("SQLite");
  await expect(region(page, "Chosen node")).toContainText("A partial list");
  await page.getByRole("list", { name: "mentioned in" }).getByRole("button").press("Enter");
  await expect(page.getByRole("heading", { name: "SQLite <b> locks" })).toBeFocused();
  await expect(page.getByRole("list", { name: "superseded by" })).toContainText("Move on");
  await expectAccessible(page);

  const before = await picture(page);
  await drawing(page).press("ArrowLeft");
  await expect.poll(() => picture(page)).not.toBe(before);
  await page.goBack();
  await expect(region(page, "Chosen node").getByRole("heading")).toHaveText("SQLite");
  await page.getByRole("list", { name: "Sources" }).getByRole("link").press("Enter");
  await expect(page.getByRole("article")).toContainText("SQLite locked up.");

  await server.call(deleteMemory, { room, key: "failed/sqlite" });
  await page.goBack();
  await expect(page.getByText("2 nodes")).toBeVisible();
  await expect(page.locator('a[href$="failed/sqlite"]')).toHaveCount(0);
});

test("a graph of 2,000 nodes is drawn and searched, with a short list beside it", async ({
  page,
  server,
  room,
}) => {
  const items = Array.from({ length: 40 }, (_, note) => ({
    key: `work/${note}`,
    value: "Notes.",
    created_by: "planner",
    tags: Array.from({ length: 60 }, (_, tag) => `part ${(note * 49 + tag) % 1960}`),
  }));
  await server.call(writeMemories, { room, items });
  await visit(page, `/rooms/${room}/graph`);
  await expect(page.getByText("2,000 nodes")).toBeVisible();
  await expect(drawing(page)).toHaveAttribute("aria-busy", "false");
  await expect(page.getByRole("list", { name: "Concepts" }).getByRole("listitem")).toHaveCount(15);

  await page.getByLabel("Search the graph").fill("part 1234");
  await page.getByRole("button", { name: /^part 1234/ }).click();
  await expect(page.getByRole("list", { name: "tag of" })).toContainText("work/25");
  await button(page, "All nodes").click();
  await expect(page.getByLabel("Search the graph")).toBeFocused();
});
