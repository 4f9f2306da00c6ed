import type { Page } from "@playwright/test";
import { handshake, openMission, reportEdits } from "@/lib/modules/presence/contract";
import { TestServer } from "../support/test-server";
import { expect, region, test, visit } from "./fixtures";

const strip = (page: Page) => region(page, "Working now");
const chip = (page: Page, name: string) =>
  strip(page).getByRole("listitem").filter({ hasText: name });
const notices = (page: Page) => page.getByRole("note", { name: "Collision" });

test("chips say who, where and on what, and two writers in one checkout raise one notice", async ({
  page,
  server,
}) => {
  await visit(page, "/");
  const root = "/projects/shop";
  await server.call(reportEdits, { agent_id: "editor", root, paths: ["src/cart.ts"] });
  await server.call(handshake, { agent_id: "declarer", root, intent: "Rename the cart" });
  await server.call(handshake, { agent_id: "reader", root, intent: "read" });
  await server.call(handshake, {
    agent_id: "apart",
    root,
    caller_root: "/projects/docs-tree",
    intent: "Docs",
  });
  await server.call(openMission, { agent_id: "editor", task: "Fix the totals" });

  await expect(chip(page, "editor")).toContainText(/\d+s ago.*shop.*Fix the totals/);
  await expect(chip(page, "editor").getByRole("img", { name: "Seen writing" })).toBeVisible();
  await expect(chip(page, "declarer").getByRole("img", { name: "Means to write" })).toBeVisible();
  await expect(chip(page, "reader").getByRole("img")).toHaveCount(0);
  await expect(chip(page, "apart")).toContainText("docs-tree");
  await expect(notices(page)).toHaveText([/^declarer and editor are both writing/]);
  await expect(strip(page)).toContainText(
    "Only agents that have called the Hall lately appear here.",
  );
  await expect(chip(page, "owner")).toHaveCount(0);
});

test("an age ticks, and its chip leaves at the TTL without a reload", async ({ page }) => {
  const server = new TestServer({ MYCELIUM_PRESENCE_TTL_S: "600" });
  await server.start();
  try {
    await server.call(handshake, { agent_id: "planner", root: "/projects/shop" });
    await page.clock.install();
    await visit(page, server.url);
    await expect(strip(page).getByRole("heading")).toHaveText("Working now · 1");

    // From here on no answer comes, so the page alone must keep time. Once a request is held, no
    // earlier one is still under way to set the page's clock right again.
    await new Promise((held) => page.route("**/api/presences", () => held(true)));
    await page.clock.fastForward("03:00");
    await expect(chip(page, "planner")).toContainText(/[34]m ago/);
    await page.clock.fastForward("07:00");
    await expect(strip(page).getByRole("heading")).toHaveText("Working now · 0");
  } finally {
    await server.dispose();
  }
});

test.describe("with a server that answers otherwise", () => {
  const presences = ["one", "two"].map((agent_id) => ({
    agent_id,
    root: "/projects/shop",
    first_seen_ms: Date.now(),
    last_seen_ms: Date.now(),
    query_count: 1,
    mutation: { observed_at_ms: Date.now() },
  }));

  test("collisions are derived only when the field is absent", async ({ page }) => {
    await page.route("**/api/presences", (route) => route.fulfill({ json: { presences } }));
    await visit(page, "/");
    await expect(notices(page)).toHaveCount(1);

    await page.route("**/api/presences", (route) =>
      route.fulfill({ json: { presences, collisions: [] } }),
    );
    await visit(page, "/");
    await expect(strip(page).getByRole("listitem")).toHaveCount(2);
    await expect(notices(page)).toHaveCount(0);
  });

  test("a 404 and a network miss are an empty roster", async ({ page }) => {
    for (const status of [404, undefined]) {
      await page.route("**/api/presences", (route) =>
        status ? route.fulfill({ status }) : route.abort(),
      );
      await visit(page, "/");
      await expect(strip(page)).toContainText("No agents visible right now.");
      await expect(strip(page).getByRole("alert")).toHaveCount(0);
    }
  });

  test("any other error is shown in the strip, and the Hall goes on", async ({ page, room }) => {
    const json = { detail: "The disk is full.", code: "internal" };
    await page.route("**/api/presences", (route) => route.fulfill({ status: 500, json }));
    await visit(page, "/");
    await expect(strip(page).getByRole("alert")).toContainText("The disk is full.");
    await expect(page.getByRole("link", { name: room })).toBeVisible();
  });
});
