import { closeSync, mkdirSync, openSync } from "node:fs";
import path from "node:path";
import { waitForLock } from "fs-native-extensions";
import { ROOT, runTool, say } from "./run.mjs";
import { filesIn, whenStale } from "./stamp.mjs";

const TOOLING = [
  "package-lock.json",
  "package.json",
  "tsconfig.json",
  "scripts/lib/bundle.mjs",
  "bin/bytecode.cjs",
];

/** A start with nothing to build should not wait for the bundler to load. */
const loadBundler = () => import("./bundle.mjs");

/**
 * Builds whatever is stale. Two starts at once take turns.
 * @param {{ pages: boolean }} options
 */
export async function buildStale({ pages }) {
  mkdirSync(path.join(ROOT, ".build"), { recursive: true });
  const lock = openSync(path.join(ROOT, ".build", "lock"), "a+");
  try {
    await waitForLock(lock);
    await generateClient();
    await buildPrograms();
    if (pages) await buildPages();
  } finally {
    closeSync(lock);
  }
}

function generateClient() {
  return whenStale("lib/platform/db/generated/.stamp", filesIn("prisma/schema", ...TOOLING), () => {
    say("Generating the database client");
    // Generating never runs the schema engine, but would download it unless told of one.
    const env = { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath };
    runTool("prisma/build/index.js", ["generate"], { env, quiet: true });
  });
}

function buildPrograms() {
  const sources = filesIn("lib", ...TOOLING).filter((file) => !file.includes(".test."));
  return whenStale(".build/.stamp", sources, async () => {
    say("Building the server and the command line");
    const { bundleCli, bundleHook, bundleServer, bundleWorkers } = await loadBundler();
    // Earlier chunks stay, because a server that is running may yet load them.
    await Promise.all([bundleServer(), bundleWorkers(), bundleCli(), bundleHook()]);
  });
}

async function buildPages() {
  const sources = filesIn(
    "app",
    "public",
    "instrumentation-client.ts",
    "next.config.ts",
    "postcss.config.mjs",
    ...TOOLING,
  );
  await whenStale(".next/.stamp", sources, async () => {
    say("Building the pages (under a minute)");
    runTool("next/dist/bin/next", ["build"], { env: { NODE_ENV: "production" }, quiet: true });
    return (await loadBundler()).findNextInputs();
  });
}
