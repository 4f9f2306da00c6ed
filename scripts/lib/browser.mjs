import { accessSync, constants } from "node:fs";
import path from "node:path";
import { chromium } from "@playwright/test";
import { attempt, fail, say } from "./run.mjs";

/** The headless shell is the lightest. */
const NAMES = [
  "chromium-headless-shell",
  "chromium",
  "chromium-browser",
  "google-chrome-stable",
  "google-chrome",
];
const MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";
const DOWNLOAD_TIMEOUT_MS = 180_000;

/** The path of a Chromium: the one in MYCELIUM_BROWSER, one already here, or a new one. */
export function provideBrowser() {
  const chosen = process.env.MYCELIUM_BROWSER;
  if (chosen && !isProgram(chosen)) fail(`MYCELIUM_BROWSER (${chosen}) is not a program.`);

  const browser = chosen || findBrowser() || downloadBrowser() || installSystemBrowser();
  if (!browser) fail("No browser could be had. Install Chromium, or set MYCELIUM_BROWSER to one.");
  say(`Using the browser at ${browser}`);
  return browser;
}

function findBrowser() {
  return [...NAMES.map(findOnPath), MAC_CHROME, chromium.executablePath()].find(isProgram);
}

function downloadBrowser() {
  say("No Chromium is on the PATH; trying Playwright's download");
  const args = ["node_modules/@playwright/test/cli.js", "install", "--no-shell", "chromium"];
  attempt(process.execPath, args, { timeout: DOWNLOAD_TIMEOUT_MS });
  return findBrowser();
}

/** Only where that needs no password. */
function installSystemBrowser() {
  if (process.getuid?.() !== 0 || !findOnPath("apt-get")) return undefined;
  say("The download failed; installing the system's chromium package");
  const options = { env: { DEBIAN_FRONTEND: "noninteractive" }, quiet: true };
  attempt("apt-get", ["update"], options);
  attempt("apt-get", ["install", "--yes", "--no-install-recommends", "chromium"], options);
  return findBrowser();
}

/** @param {string} name */
function findOnPath(name) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  return folders.map((folder) => path.join(folder, name)).find(isProgram);
}

/** @param {string | undefined} file */
function isProgram(file) {
  try {
    accessSync(file ?? "", constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
