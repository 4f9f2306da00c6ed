// Retakes the pictures of the Table and the Hall, after the demo has played on a temporary folder.
import path from "node:path";
import { chromium } from "@playwright/test";
import { startServer } from "./lib/launch-server.mjs";
import { ROOT } from "./lib/run.mjs";
import { launchOptions } from "./screenshot-browser.mjs";

const WIDTH = 1280;

/**
 * From the top of the page to just under `last`.
 * @param {string} name
 * @param {import("@playwright/test").Locator} last
 */
async function takePicture(name, last) {
  const file = path.join(ROOT, "docs", "images", name);
  const box = await last.boundingBox();
  const clip = box ? { x: 0, y: 0, width: WIDTH, height: box.y + box.height + 28 } : undefined;
  await last.page().screenshot({ path: file, fullPage: true, clip });
  console.log(`Wrote ${path.relative(ROOT, file)}`);
}

const browser = await chromium.launch(launchOptions);
const server = await startServer();
try {
  const page = await browser.newPage({
    viewport: { width: WIDTH, height: 720 },
    deviceScaleFactor: 1.5,
    colorScheme: "light",
    reducedMotion: "reduce",
  });
  await page.goto(server.url);
  await page.getByRole("button", { name: "Play the demo" }).click();
  await page.getByRole("button", { name: "Close", exact: true }).click({ timeout: 180_000 });
  await page.reload();
  await page.getByRole("button", { name: "Hold to commit" }).first().waitFor();
  await takePicture("table.png", page.getByRole("region", { name: "The Table" }));

  await page.goto(server.url);
  await page.getByRole("note", { name: "Collision" }).first().waitFor();
  await page.getByRole("region", { name: "Rooms" }).waitFor();
  await takePicture("hall.png", page.getByRole("main"));
} finally {
  await browser.close();
  await server.stop();
}
