// How the recorder and the tests of a release reach a checkout: from outside, as its users do.
import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";
import { EventSourceParserStream } from "eventsource-parser/stream";

/**
 * @typedef {Record<string, string | undefined>} Environment
 * @typedef {(args: string[], env?: Environment) => Promise<{ stdout: string, stderr: string }>} Run
 */

/**
 * Runs a checkout's `mycelium` in `home`, which also holds its data folder, `.mycelium`. A command
 * that fails resolves too, with what it printed.
 * @param {string} checkout
 * @param {string} home
 * @returns {Run}
 */
export function commandLineOf(checkout, home) {
  const bin = path.join(checkout, "bin", "mycelium.mjs");
  const base = { PATH: process.env.PATH, HOME: home, USERPROFILE: home, USER: "owner" };
  return (args, env) =>
    promisify(execFile)(process.execPath, [bin, ...args], {
      cwd: home,
      env: /** @type {never} */ ({ ...base, ...env }),
    }).catch((failure) => failure);
}

/**
 * The environment in which a Node process, and its children, take the present moment for `time`.
 * @param {number} time
 */
export function clockAt(time) {
  const preload = new URL(`shift-clock.mjs?by=${time - Date.now()}`, import.meta.url);
  return { NODE_OPTIONS: `--import=${preload.href}` };
}

/**
 * Replays a Hall's log from its start, and stops at the first item whose id is `lastId` or more.
 * @param {string} url
 * @param {string} token
 * @param {number} lastId
 */
export async function readLog(url, token, lastId) {
  const response = await fetch(`${url}/api/stream`, {
    headers: { authorization: `Bearer ${token}`, "last-event-id": "0" },
    signal: AbortSignal.timeout(30_000),
  });
  if (!response.ok || !response.body) throw new Error(`No stream: ${await response.text()}`);

  /** @type {Record<string, { type?: string }>} */
  const items = {};
  const text = response.body.pipeThrough(new TextDecoderStream());
  for await (const { id = "", data } of text.pipeThrough(new EventSourceParserStream())) {
    items[id] = JSON.parse(data);
    if (Number(id) >= lastId) break;
  }
  return items;
}
