import type { Page } from "@playwright/test";
import { handshake, openMission } from "@/lib/modules/presence/contract";
import { accept, takeSeats } from "./agents";
import { button, expect, region, test, visit } from "./fixtures";

const SCRIPT = "<script>alert(1)</script>";
const MARKUP = `${SCRIPT} <img src=x onerror=alert(2)> [go](javascript:alert(3)) ![](/x.png)`;

async function expectOnlyText(page: Page) {
  await expect(page.getByRole("main")).toContainText(SCRIPT);
  await expect(page.locator("main script, img, [href^='javascript' i]")).toHaveCount(0);
}

async function fillAll(page: Page, scope: string) {
  const fields = page.locator(scope).getByRole("textbox");
  await fields.first().waitFor();
  for (const field of await fields.all()) await field.fill(MARKUP);
}

test("markup typed into any field stays text wherever it is shown", async ({ page, server }) => {
  const room = "markup";
  await visit(page, "/");
  await page.getByRole("button", { name: "Change your name" }).click();
  await fillAll(page, "dialog");
  await button(page, "Save").click();

  await button(page, "New room").click();
  await fillAll(page, "dialog");
  await button(page, "Create room").click();
  await expect(page.getByRole("dialog")).toContainText("must be letters");
  await page.getByLabel("Name", { exact: true }).fill(room);
  await button(page, "Create room").click();

  await button(page, room).click();
  await page.getByLabel("Room title").fill(MARKUP);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(MARKUP);
  await page.getByRole("button", { name: "no tasks yet" }).click();
  await page.getByRole("radio", { name: "Concern" }).check();
  await fillAll(page, "main");
  await button(page, "Add").click();
  await expect(page.getByRole("checkbox", { name: "alert(1)" })).toBeVisible();
  await button(page, "Send").click();
  await expect(region(page, "Ledger")).toContainText(SCRIPT);

  await button(page, "Start a session").click();
  await fillAll(page, "dialog");
  await button(page, "Open session").click();
  await expect(button(page, "Take a seat")).toBeVisible();
  await takeSeats(server, room, ["planner", "builder"]);
  await button(page, "Take a seat").click();
  await fillAll(page, "dialog");
  await button(page, "Join").click();
  await page.getByRole("button", { name: "Answer as" }).click();
  await fillAll(page, "dialog");
  await button(page, "Send answer").click();
  await accept(server, room, { planner: { reasoning: MARKUP } });
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await button(page, "Abort").click();
  await fillAll(page, "dialog");
  await button(page, "Abort session").click();
  await expect(page.getByRole("article")).toContainText("Aborted");
  await expectOnlyText(page);

  await page.getByRole("link", { name: "Open the Table" }).click();
  await expect(region(page, "What they said")).toContainText(SCRIPT);
  await expectOnlyText(page);

  await visit(page, `/rooms/${room}/memory?new`);
  await fillAll(page, "main form");
  await page.getByLabel("Key", { exact: true }).fill(`${SCRIPT} [go](javascript:alert(3))`);
  await button(page, "Save").click();
  await expect(page.getByRole("article")).toContainText("onerror");
  await expectOnlyText(page);
  await page.getByLabel("Search memory").fill(MARKUP);
  await expect(region(page, "Best matches")).toBeVisible();
  await expectOnlyText(page);

  await server.call(handshake, { agent_id: MARKUP, root: `/${MARKUP}`, intent: MARKUP });
  await server.call(openMission, { agent_id: MARKUP, task: MARKUP });
  await visit(page, "/");
  await expect(region(page, "Working now")).toContainText(SCRIPT);
  await expectOnlyText(page);
  await server.request("DELETE", `/api/rooms/${room}`);
});
