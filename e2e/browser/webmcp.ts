import type { Page } from "@playwright/test";
import { launchOptions } from "@/scripts/screenshot-browser.mjs";
import type { McpAgent } from "../support/mcp";
import { expect, test as base, visit } from "./fixtures";

/** In a browser that has WebMCP. The files that use it share one worker, and so one server. */
export const test = base.extend({
  launchOptions: [
    { ...launchOptions, args: [...launchOptions.args, "--enable-features=WebMCP"] },
    { scope: "worker" },
  ],
});

export const callIn =
  (page: Page): McpAgent["call"] =>
  (name, input = {}) =>
    page.webmcp.callTool(name, input);

export async function visitWithTools(page: Page, address: string) {
  await visit(page, address);
  await expect(page.getByRole("complementary", { name: "Agent tools" })).toBeVisible();
}
