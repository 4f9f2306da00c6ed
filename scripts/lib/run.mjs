import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = path.resolve(fileURLToPath(import.meta.url), "../../..");

export const NO_TELEMETRY = { NEXT_TELEMETRY_DISABLED: "1", CHECKPOINT_DISABLE: "1" };

/** @param {string} message */
export function say(message) {
  console.error(`▸ ${message}`);
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(`✗ ${message}`);
  process.exit(1);
}

/**
 * @typedef {object} RunOptions
 * @property {Record<string, string>} [env]
 * @property {boolean} [quiet] Show the output only if the command fails.
 * @property {number} [timeout]
 */

/** @param {Record<string, string>} [env] */
function inProject(env) {
  return { cwd: ROOT, env: { ...process.env, ...NO_TELEMETRY, ...env } };
}

/** @param {string} script Its path under `node_modules`. */
function toolAt(script) {
  return path.join(ROOT, "node_modules", script);
}

/**
 * Runs a command in the project's folder, and says whether it succeeded.
 * @param {string} command
 * @param {string[]} args
 * @param {RunOptions} [options]
 */
export function attempt(command, args, { env, quiet, timeout } = {}) {
  const { status, stdout, stderr } = spawnSync(command, args, {
    ...inProject(env),
    stdio: quiet ? "pipe" : ["ignore", "inherit", "inherit"],
    encoding: "utf8",
    timeout,
    // On Windows, npm is a batch file.
    shell: process.platform === "win32" && command === "npm",
  });
  if (status !== 0 && quiet) console.error(stdout ?? "", stderr ?? "");
  return status === 0;
}

/**
 * Runs a script of an installed package, and exits if it fails.
 * @param {string} script Its path under `node_modules`.
 * @param {string[]} args
 * @param {RunOptions} [options]
 */
export function runTool(script, args, options) {
  if (!attempt(process.execPath, [toolAt(script), ...args], options)) {
    fail(`${[script.split("/")[0], ...args].join(" ")} failed.`);
  }
}

/**
 * The same, beside other work. Its output comes whole at its end, so that two do not mix.
 * @param {string} script
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 * @returns {Promise<{ isOk: boolean, output: string }>}
 */
export async function runToolAside(script, args, env) {
  const child = spawn(process.execPath, [toolAt(script), ...args], {
    ...inProject(env),
    stdio: ["ignore", "pipe", "pipe"],
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text) => (output += text));
  }
  const [status] = await once(child, "close");
  return { isOk: status === 0, output };
}
