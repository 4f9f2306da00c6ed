// Installs the package as a user would, outside the checkout, and uses it. It takes minutes.
// `npm run check:package -- git-global` runs one of the four ways alone.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { neutralEnv } from "./lib/launch-server.mjs";
import { findTraces, stampFiles } from "./lib/package-contents.mjs";
import { fail, ROOT, say } from "./lib/run.mjs";
import { tryInstalled } from "./lib/try-installed.mjs";

const WAYS = ["tarball-local", "tarball-global", "git-local", "git-global"];

const ways = process.argv.length > 2 ? process.argv.slice(2) : WAYS;
if (ways.some((way) => !WAYS.includes(way))) fail(`The ways to install are ${WAYS.join(", ")}.`);

const scratch = mkdtempSync(path.join(os.tmpdir(), "mycelium-package-"));
// What `npm run` says of this checkout must not steer an install elsewhere.
const ownVariable = /^(INIT_CWD|npm_(package|lifecycle)_.*|npm_config_(local_)?prefix)$/;
const env = Object.fromEntries(
  Object.entries(neutralEnv()).filter(([name]) => !ownVariable.test(name)),
);

/**
 * @param {string} cwd
 * @param {string} command
 * @param {...string} args
 */
function run(cwd, command, ...args) {
  const options = { cwd, env: /** @type {NodeJS.ProcessEnv} */ (env) };
  const { status, stdout, stderr } = spawnSync(command, args, { ...options, encoding: "utf8" });
  if (status === 0) return stdout;
  throw new Error(`${command} ${args[0]} failed:\n${stderr.slice(-4000)}`);
}

function packTarball() {
  say("Packing");
  const printed = run(ROOT, "npm", "pack", "--pack-destination", scratch);
  return path.join(scratch, printed.trim().split("\n").at(-1) ?? "");
}

/** A repository of the files as they are now, committed or not. */
function makeRepository() {
  const repository = path.join(scratch, "repository");
  const files = run(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  for (const file of files
    .split("\0")
    .filter((name) => name && existsSync(path.join(ROOT, name)))) {
    cpSync(path.join(ROOT, file), path.join(repository, file));
  }
  const author = ["-c", "user.name=check", "-c", "user.email=check@example.com"];
  run(repository, "git", "init");
  run(repository, "git", "add", ".");
  run(repository, "git", ...author, "commit", "--no-gpg-sign", "-m", "Check the package");
  return `git+${pathToFileURL(repository).href}`;
}

/**
 * @param {string} source
 * @param {string} folder
 * @param {boolean} isGlobal
 */
function install(source, folder, isGlobal) {
  mkdirSync(folder);
  writeFileSync(path.join(folder, "package.json"), "{}");
  const where = isGlobal ? ["--global", "--prefix", folder] : [];
  run(folder, "npm", "install", "--no-audit", "--prefer-offline", ...where, source);
  const modules = path.join(folder, isGlobal ? "lib" : "", "node_modules");
  const bin = isGlobal ? path.join(folder, "bin") : path.join(modules, ".bin");
  return { modules, command: path.join(bin, "mycelium") };
}

try {
  const tarball = ways.some((way) => way.startsWith("tarball")) ? packTarball() : "";
  const gitUrl = ways.some((way) => way.startsWith("git")) ? makeRepository() : "";
  const registry = new URL(run(ROOT, "npm", "config", "get", "registry")).host;

  for (const way of ways) {
    say(`${way}: installing`);
    const folder = path.join(scratch, way);
    const source = way.startsWith("git") ? gitUrl : tarball;
    const { modules, command } = install(source, folder, way.endsWith("global"));
    const traces = [ROOT, scratch, "_cacache", registry];
    assert.deepEqual(findTraces(path.join(modules, "mycelium-hall"), traces), []);

    say(`${way}: using it`);
    const before = stampFiles(modules);
    await tryInstalled(command, path.join(scratch, `${way}-data`), env);
    const written = [...stampFiles(modules)].filter((stamp) => !before.has(stamp));
    assert.deepEqual(written, [], "Running the Hall wrote inside the installed packages.");
    rmSync(folder, { recursive: true });
  }
  say("The package works");
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
