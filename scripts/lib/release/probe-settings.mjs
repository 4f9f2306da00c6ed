// No command lists the values that a setting takes, so they are found, and checked, by trying them.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { stringify } from "smol-toml";

/**
 * @typedef {string | number} Value
 * @typedef {{ variable: string, default: Value | null, accepts: Value[] }} Setting
 * @typedef {{ run: import("./outside.mjs").Run, home: string }} CommandLine
 */

const ANY_TEXT = "any text";
/** A refusal names the limit or the choices that it is about, and those are then tried too. */
const FIRST_TRIES = [
  ...[-1, 0, 0.001, 1, Number.MAX_SAFE_INTEGER],
  ...[ANY_TEXT, "http://hall.example:8000", "https://hall.example/path"],
  ...["postgres://hall@db.example/hall", "postgresql://hall@db.example/hall"],
  ...["loopback", "192.0.2.1, 10.0.0.0/8", "2001:db8::1,2001:db8::/32", `S${"A".repeat(55)}`],
];

/**
 * @param {CommandLine} commandLine
 * @param {string} checkout Its manual names the variables that do not follow the rule.
 * @returns {Promise<Record<string, Setting>>}
 */
export async function probeSettings(commandLine, checkout) {
  const defaults = JSON.parse((await showSettings(commandLine, {})).stdout);
  const keys = Object.keys(defaults);

  const tries = new Set(FIRST_TRIES);
  /** @type {Map<Value, string[]>} */
  const takers = new Map();
  for (const value of tries) {
    const { taking, refusals } = await tryEverywhere(commandLine, keys, value);
    takers.set(value, taking);
    for (const [, limit] of refusals.matchAll(/[<>]=(\d+)/g)) tries.add(Number(limit));
    for (const [, choice = ""] of refusals.matchAll(/[ |]"(\w+)"/g)) tries.add(choice);
  }

  const manual = readFileSync(path.join(checkout, "docs", "running.md"), "utf8");
  return Object.fromEntries(
    keys.map((key) => {
      const listed = new RegExp(`^\\| \`${key}\` +\\| \`(\\w+)\``, "m").exec(manual)?.[1];
      const variable = listed ?? `MYCELIUM_${key.replace(".", "_").toUpperCase()}`;
      const accepted = [...tries].filter((value) => takers.get(value)?.includes(key));
      if (accepted.length === 0) throw new Error(`Add a value that ${key} takes to FIRST_TRIES.`);
      return [key, { variable, default: defaults[key], accepts: extremesOf(accepted) }];
    }),
  );
}

/**
 * Gives every key the value, and leaves out those that a refusal names until the file is taken.
 * @param {CommandLine} commandLine
 * @param {string[]} keys
 * @param {Value} value
 */
async function tryEverywhere(commandLine, keys, value) {
  let [taking, refusals] = [keys, ""];
  for (;;) {
    const file = Object.fromEntries(taking.map((key) => [key, value]));
    const { detail } = JSON.parse((await showSettings(commandLine, file)).stdout);
    if (!detail) return { taking, refusals };

    const rest = taking.filter((key) => !detail.includes(key));
    if (rest.length === taking.length) throw new Error(`No setting is named in: ${detail}`);
    [taking, refusals] = [rest, refusals + detail];
  }
}

/**
 * The few values that stand for the rest. The second smallest number shows if fractions are taken.
 * @param {Value[]} accepted
 */
function extremesOf(accepted) {
  if (accepted.includes(ANY_TEXT)) return [ANY_TEXT];
  const numbers = accepted.filter((value) => typeof value === "number").sort((a, b) => a - b);
  return accepted.filter((value) => !numbers.slice(2, -1).includes(Number(value)));
}

/**
 * `config show --json`, with these values in `config.toml` and these variables set.
 * @param {CommandLine} commandLine
 * @param {Record<string, Value>} file By key.
 * @param {Record<string, string>} [env]
 */
export function showSettings({ run, home }, file, env) {
  /** @type {Record<string, Record<string, Value>>} */
  const sections = {};
  for (const [key, value] of Object.entries(file)) {
    const [section = "", name = ""] = key.split(".");
    (sections[section] ??= {})[name] = value;
  }
  mkdirSync(path.join(home, ".mycelium"), { recursive: true });
  writeFileSync(path.join(home, ".mycelium", "config.toml"), stringify(sections));
  return run(["config", "show", "--json"], env);
}
