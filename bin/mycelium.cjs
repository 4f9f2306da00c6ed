#!/usr/bin/env node
// CommonJS, since an ES module takes Node 5 ms longer to start, and the hook runs at every edit.
const { existsSync, readFileSync, rmSync, statSync, writeFileSync } =
  process.getBuiltinModule("node:fs");
const path = process.getBuiltinModule("node:path");

const { compile } = require("./bytecode.cjs");

const ROOT = path.dirname(__dirname);
const BUILD = path.join(ROOT, ".build");
const STAMP = path.join(BUILD, ".stamp");
const HOOK = path.join(BUILD, "hook.cjs");
const CHECKED = path.join(BUILD, "cli", ".checked");

/** @param {string} file */
function changedAt(file) {
  return statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** Git appends to this log whenever HEAD moves. */
function headMovedAt() {
  const dotGit = path.join(ROOT, ".git");
  const isLink = statSync(dotGit, { throwIfNoEntry: false })?.isFile();
  const gitDir = isLink ? readFileSync(dotGit, "utf8").replace("gitdir:", "").trim() : dotGit;
  return changedAt(path.resolve(ROOT, gitDir, "logs", "HEAD"));
}

function isFresh() {
  const builtAt = changedAt(STAMP);
  return builtAt > 0 && Math.max(builtAt, changedAt(CHECKED)) >= headMovedAt();
}

async function buildIfStale() {
  if (!existsSync(path.join(BUILD, "cli", "main.cjs"))) rmSync(STAMP, { force: true });
  if (isFresh()) return;
  const { prepare } = await import("../scripts/lib/prepare.mjs");
  await prepare({ pages: false });
  writeFileSync(CHECKED, "");
}

/** @param {string[]} args */
async function runCommand(args) {
  // An installed package comes built and without its source.
  if (existsSync(path.join(ROOT, "lib"))) await buildIfStale();
  await compile("cli/main").run().run(args);
}

const args = process.argv.slice(2);
if (args[0] === "hook" && !args.includes("--help") && !args.includes("-h")) {
  // An edit never waits for a build.
  if (existsSync(HOOK)) compile("hook").run();
} else {
  void runCommand(args);
}
