import type { Locator } from "@playwright/test";
import { button, expect, region, test, visit } from "./fixtures";

/** Earlier tests leave agents and rooms in the Hall, and each is a stop. */
const MOST_PRESSES = 400;

/** Presses Tab until `target` has the focus, and then `key`. */
async function reach(target: Locator, key?: string) {
  const { keyboard } = target.page();
  await target.waitFor();
  for (let presses = 0; presses < MOST_PRESSES; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) break;
    await keyboard.press("Tab");
  }
  await expect(target).toBeFocused();
  if (key) await keyboard.press(key);
}

test("a room can be run by keyboard alone", async ({ page, room }) => {
  const { keyboard } = page;
  await visit(page, "/");
  await reach(page.getByRole("link", { name: "Skip to the content" }), "Enter");
  await reach(page.getByRole("link", { name: room }), "Enter");

  await reach(button(page, room), "Enter");
  await keyboard.type("Ship it\n");
  await expect(button(page, "Ship it")).toBeFocused();
  await keyboard.press("Enter");
  await keyboard.type("A slip");
  await keyboard.press("Escape");
  await expect(button(page, "Ship it")).toBeFocused();

  await reach(page.getByRole("button", { name: "no tasks yet" }), "Enter");
  await reach(page.getByLabel("New task"));
  await keyboard.type("Tag it\n");
  await reach(page.getByRole("checkbox", { name: "Tag it" }), "Space");
  await expect(region(page, "Plan")).toContainText("1/1");

  await reach(page.getByLabel("Write to the room"));
  await keyboard.type("@builder go\n");
  await expect(region(page, "Activity")).toContainText("to builder");

  await reach(button(page, "Start a session"), "Enter");
  await keyboard.press("Escape");
  await expect(button(page, "Start a session")).toBeFocused();
  await keyboard.press("Enter");
  await keyboard.type("Queue\n");
  await reach(page.getByRole("link", { name: "Queue" }), "Enter");
  await expect(region(page, "Seats")).toBeVisible();
  await reach(button(page, "Abort"), "Enter");
  await keyboard.type("No need\n");
  await expect(page.getByRole("article")).toContainText("Aborted");

  await reach(page.getByRole("link", { name: "Memory", exact: true }), "Enter");
  await reach(page.getByRole("link", { name: "New memory" }), "Enter");
  await reach(page.getByLabel("Key", { exact: true }));
  await keyboard.type("work/tag");
  await reach(page.getByLabel("Text", { exact: true }));
  await keyboard.type("Tagged");
  await keyboard.press("Control+Enter");
  await expect(page.getByRole("article")).toContainText("Tagged");
});
