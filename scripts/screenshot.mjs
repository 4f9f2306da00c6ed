// Retakes the README's picture: the Hall, after its demo has played on a temporary data folder.
import path from "node:path";
import { chromium } from "@playwright/test";
import { startServer } from "./lib/launch-server.mjs";
import { ROOT } from "./lib/run.mjs";
import { launchOptions } from "./screenshot-browser.mjs";

const PICTURE = path.join(ROOT, "docs", "images", "hall.png");

const browser = await chromium.launch(launchOptions);
const server = await startServer();
try {
  const page = await browser.newPage({
    viewport: { width: 1280, height: 720 },
    deviceScaleFactor: 1.5,
    colorScheme: "light",
    reducedMotion: "reduce",
  });
  await page.goto(server.url);
  await page.getByRole("button", { name: "Play the demo" }).click();
  await page.getByRole("button", { name: "Close" }).click({ timeout: 180_000 });
  await page.reload();
  await page.getByRole("note", { name: "Collision" }).first().waitFor();
  await page.getByRole("region", { name: "Rooms" }).waitFor();

  const main = await page.getByRole("main").boundingBox();
  const clip = main ? { x: 0, y: 0, width: 1280, height: main.y + main.height + 32 } : undefined;
  await page.screenshot({ path: PICTURE, fullPage: true, clip });
  console.log(`Wrote ${path.relative(ROOT, PICTURE)}`);
} finally {
  await browser.close();
  await server.stop();
}
