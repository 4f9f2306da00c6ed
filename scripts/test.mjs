import { prepare } from "./lib/prepare.mjs";
import { runToolAside, say } from "./lib/run.mjs";

/** @typedef {[name: string, script: string, ...args: string[]]} Check */

/**
 * Two lanes run side by side, since neither keeps every core busy.
 * @type {Check[][]}
 */
const LANES = [
  [
    ["formatting", "prettier/bin/prettier.cjs", "--check", "--log-level", "warn", "."],
    ["types", "typescript/bin/tsc"],
    ["lint", "eslint/bin/eslint.js", "--max-warnings", "0", "."],
    ["the unit and API tests", "vitest/vitest.mjs", "run", "--project", "!cluster"],
  ],
  [["the browser tests", "@playwright/test/cli.js", "test"]],
];

await prepare();
const { provideBrowser } = await import("./lib/browser.mjs");
const env = { MYCELIUM_BROWSER: provideBrowser() };

/** @type {string[]} */
const failed = [];

/** @param {Check[]} lane */
async function runLane(lane) {
  for (const [name, script, ...args] of lane) {
    say(`Started: ${name}`);
    const startedAt = performance.now();
    const { isOk, output } = await runToolAside(script, args, env);
    process.stdout.write(output);
    const seconds = Math.round((performance.now() - startedAt) / 1000);
    say(`${isOk ? "Passed" : "Failed"}: ${name} (${seconds} s)`);
    if (!isOk) failed.push(name);
  }
}

await Promise.all(LANES.map(runLane));
say(failed.length > 0 ? `Failed: ${failed.join(", ")}` : "Everything passed");
// Exiting at once could cut the output short.
process.exitCode = failed.length > 0 ? 1 : 0;
