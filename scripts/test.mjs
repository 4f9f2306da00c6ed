import { prepare } from "./lib/prepare.mjs";
import { runTool, say } from "./lib/run.mjs";

await prepare();
const { provideBrowser } = await import("./lib/browser.mjs");
const env = { MYCELIUM_BROWSER: provideBrowser() };

say("Checking formatting");
runTool("prettier/bin/prettier.cjs", ["--check", "--log-level", "warn", "."]);

say("Linting");
runTool("eslint/bin/eslint.js", ["--max-warnings", "0", "."]);

say("Checking types");
runTool("typescript/bin/tsc", []);

say("Running the unit and API tests");
runTool("vitest/vitest.mjs", ["run", "--project", "!cluster"], { env });

say("Running the browser tests");
runTool("@playwright/test/cli.js", ["test"], { env });

say("Everything passed");
