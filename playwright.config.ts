import { defineConfig } from "@playwright/test";
import { launchOptions } from "./scripts/screenshot-browser.mjs";

process.env.TEST_QUICK_START = "1";

export default defineConfig({
  testDir: "e2e/browser",
  testMatch: "*.spec.ts",
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  forbidOnly: true,
  reporter: "list",
  reportSlowTests: { max: 5, threshold: 20_000 },
  use: {
    launchOptions,
    contextOptions: { reducedMotion: "reduce" },
    viewport: { width: 1440, height: 900 },
    actionTimeout: 30_000,
    screenshot: "only-on-failure",
  },
});
