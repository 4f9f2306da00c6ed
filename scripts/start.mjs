import { checkLibc } from "./lib/install.mjs";
import { prepare } from "./lib/prepare.mjs";
import { NO_TELEMETRY, say } from "./lib/run.mjs";

checkLibc();
const isDev = process.argv.includes("--dev");
await prepare({ pages: !isDev });

Object.assign(process.env, NO_TELEMETRY, {
  NODE_ENV: isDev ? "development" : "production",
  NEXT_MANUAL_SIG_HANDLE: "true",
});

if (process.stderr.isTTY) say("Starting");
// In this process, so that a signal sent to it reaches the server.
await import(new URL("../.build/server.mjs", import.meta.url).href);
