import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { attempt, fail, ROOT, say } from "./run.mjs";

const [OLDEST_MAJOR, OLDEST_MINOR] = [20, 19];

export function checkNode() {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major < OLDEST_MAJOR || (major === OLDEST_MAJOR && minor < OLDEST_MINOR)) {
    fail(
      `Mycelium Hall needs Node ${OLDEST_MAJOR}.${OLDEST_MINOR} or later, not ${process.version}.`,
    );
  }
}

/** The folder lock and the embedding runtime are native code, built for glibc alone. */
export function checkLibc() {
  if (process.platform !== "linux") return;
  // Otherwise the report looks up the name of every open socket.
  Object.assign(process.report, { excludeNetwork: true });
  const { header } = /** @type {{ header: Record<string, unknown> }} */ (
    process.report.getReport()
  );
  if (header.glibcVersionRuntime) return;
  fail(
    "Mycelium Hall's server needs glibc, and this Linux has another C library, as Alpine has musl. " +
      "Run it on Debian, Ubuntu or the like; in a container, use node:22-slim.",
  );
}

/** Runs before any dependency exists, so it imports none. */
export function install() {
  if (isInstalled()) return;

  say("Installing dependencies (once; about a minute)");
  // The npm that runs this script may have passed on a `--global` or a `--dry-run` of its own.
  const here = ["--global=false", "--location=project", "--dry-run=false"];
  if (!attempt("npm", ["ci", "--include=dev", "--no-audit", ...here], { quiet: true })) {
    fail("The dependencies could not be installed. Check the network and try again.");
  }
}

/** npm writes its own lock file last, so an install that was cut short has none. */
function isInstalled() {
  const wanted = readPackages("package-lock.json");
  const present = readPackages("node_modules/.package-lock.json");
  return Object.entries(wanted).every(
    ([name, { version, optional }]) =>
      name === "" || optional || present[name]?.version === version,
  );
}

/**
 * @param {string} lockFile
 * @returns {Record<string, { version?: string, optional?: boolean }>}
 */
function readPackages(lockFile) {
  const file = path.join(ROOT, lockFile);
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")).packages : {};
}
