import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { ROOT } from "./run.mjs";

/**
 * @typedef {object} LaunchedServer
 * @property {string} url
 * @property {number | undefined} pid
 * @property {() => string} output Everything that it has printed.
 * @property {(signal?: NodeJS.Signals) => Promise<number | null>} stop Resolves to its exit code.
 */

/** A test's processes end before optimising their code, or collecting on other threads, has paid off. */
export const QUICK_START = [
  "--no-wasm-tier-up",
  "--no-wasm-dynamic-tiering",
  "--no-opt",
  "--single-threaded-gc",
];

/** The environment without the user's own settings, which a test must never act on. */
export function neutralEnv() {
  const isSetting = /^(MYCELIUM_(?!MODEL_DIR$)|LLM_|DATABASE_URL$|PORT$|NODE_ENV$)/;
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !isSetting.test(name)));
}

/**
 * Starts the server as `npm start` does, on a free port unless `env` names one. If it exits
 * instead, this rejects with what it printed.
 * @param {Record<string, string | undefined> & { MYCELIUM_DATA_DIR: string }} env
 * @param {string} [appDir] The checkout to start, if not this one.
 * @returns {Promise<LaunchedServer>}
 */
export function launchServer(env, appDir = ROOT) {
  const flags = process.env.TEST_QUICK_START ? QUICK_START : [];
  const child = spawn(process.execPath, [...flags, path.join(appDir, "scripts", "start.mjs")], {
    env: { ...neutralEnv(), NODE_ENV: "production", PORT: "0", ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  const closed = once(child, "close").then(([code]) => {
    process.off("exit", kill);
    return code;
  });

  let output = "";
  /** @type {LaunchedServer["stop"]} */
  const stop = (signal = "SIGTERM") => {
    child.kill(signal);
    return closed;
  };

  return new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => {
        output += text;
        const url = /is running at (\S+)\s/.exec(output)?.[1];
        if (url) resolve({ url, pid: child.pid, output: () => output, stop });
      });
    }
    closed.then((code) => reject(new Error(`The server exited with ${code}:\n${output}`)), reject);
  });
}

/**
 * A server on a temporary data folder, which `stop` removes.
 * @param {Record<string, string>} [env]
 * @returns {Promise<LaunchedServer & { dataDir: string }>}
 */
export async function startServer(env = {}) {
  const dataDir = await mkdtemp(path.join(os.tmpdir(), "mycelium-"));
  const server = await launchServer({ ...env, MYCELIUM_DATA_DIR: dataDir });
  return {
    ...server,
    dataDir,
    async stop(signal) {
      const code = await server.stop(signal);
      await rm(dataDir, { recursive: true, force: true });
      return code;
    },
  };
}
