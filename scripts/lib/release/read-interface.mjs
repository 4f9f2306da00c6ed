// Reads what programs are written against: routes, tools and commands, without their prose.
import os from "node:os";
import path from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { Semaphore } from "async-mutex";

/**
 * @typedef {Record<string, any>} Json
 * @typedef {import("./outside.mjs").Run} Run
 */

const PROSE = ["description", "title", "examples", "deprecated", "$comment", "$schema", "$defs"];
const HOLDS_SCHEMA = ["items", "additionalProperties", "propertyNames"];
const HOLDS_SCHEMAS = ["anyOf", "oneOf", "allOf", "prefixItems"];

/** These work, and no help lists them. */
const UNLISTED_COMMANDS = ["plan done", "plan undo", "plan claim", "plan release", "plan next"];

/**
 * An OpenAPI document's routes, by method and path.
 * @param {Json} document
 */
export function routesOf(document) {
  const { components } = document;
  /** @param {Json} [part] A request's body or a response. */
  const contentOf = (part) =>
    mapValues(part?.content ?? {}, ({ schema }) => structureOf(schema, { components, ...schema }));

  /** @param {Json} operation */
  const describe = ({ operationId, parameters = [], requestBody, responses, ...operation }) => ({
    name: operationId,
    access: operation["x-access"],
    credentials: operation.security.flatMap(Object.keys).map((/** @type {string} */ key) => {
      const { type, scheme, in: place, name } = components.securitySchemes[key];
      return type === "http" ? scheme : `${place} ${name}`;
    }),
    parameters: structureOf(asOneSchema(parameters), { components }),
    needsBody: requestBody?.required ?? false,
    body: contentOf(requestBody),
    responses: mapValues(responses, contentOf),
  });

  return Object.fromEntries(
    Object.entries(document.paths).flatMap(([route, methods]) =>
      Object.entries(methods).map(([method, operation]) => [
        `${method.toUpperCase()} ${route}`,
        describe(operation),
      ]),
    ),
  );
}

/** @param {Json[]} parameters */
function asOneSchema(parameters) {
  const nameOf = (/** @type {Json} */ parameter) => `${parameter.in}.${parameter.name}`;
  return {
    type: "object",
    properties: Object.fromEntries(parameters.map((each) => [nameOf(each), each.schema])),
    required: parameters.filter((each) => each.required).map(nameOf),
  };
}

/**
 * The schema without prose, and with its references written out.
 * @param {Json} schema
 * @param {Json} root What a reference starts from.
 * @param {string[]} open The references on the way here. One that recurs stands for any value.
 * @returns {Json}
 */
function structureOf(schema, root = schema, open = []) {
  if (typeof schema !== "object") return schema;
  const { $ref, ...own } = schema;
  if (open.includes($ref)) return {};
  if ($ref) {
    let target = root;
    for (const key of $ref.split("/").slice(1)) target = target[key];
    return structureOf({ ...target, ...own }, root, [...open, $ref]);
  }

  const inner = (/** @type {Json} */ each) => structureOf(each, root, open);
  const kept = Object.entries(own).filter(([keyword]) => !PROSE.includes(keyword));
  return mapValues(Object.fromEntries(kept), (value, keyword) => {
    if (keyword === "properties") return mapValues(value, inner);
    if (HOLDS_SCHEMAS.includes(keyword)) return value.map(inner);
    return HOLDS_SCHEMA.includes(keyword) ? inner(value) : value;
  });
}

/**
 * The tools of a running Hall, over each transport.
 * @param {{ checkout: string, url: string, home: string }} hall
 */
export async function readTools({ checkout, url, home }) {
  const stdio = new StdioClientTransport({
    command: process.execPath,
    args: [path.join(checkout, "bin", "mycelium.mjs"), "mcp"],
    cwd: home,
    env: { HOME: home, USERPROFILE: home, MYCELIUM_API_URL: url },
  });
  return {
    http: await listTools(new StreamableHTTPClientTransport(new URL("/mcp", url))),
    stdio: await listTools(stdio),
  };
}

/** @param {import("@modelcontextprotocol/sdk/shared/transport.js").Transport} transport */
async function listTools(transport) {
  const client = new Client({ name: "release", version: "1.0.0" });
  await client.connect(transport);
  const { tools } = await client.listTools().finally(() => client.close());
  return toolsOf(tools);
}

/** @param {Json[]} listed */
export function toolsOf(listed) {
  return Object.fromEntries(
    listed.map(({ name, inputSchema, outputSchema = {}, annotations = {} }) => {
      // Clients ask their person's leave by these hints. The defaults are the protocol's.
      const { readOnlyHint = false, destructiveHint = true } = annotations;
      const effect = readOnlyHint ? "reads" : destructiveHint ? "overwrites" : "adds";
      return [name, { effect, input: structureOf(inputSchema), output: structureOf(outputSchema) }];
    }),
  );
}

/**
 * Every spelling of every command, from the root's help down.
 * @param {Run} run
 */
export async function findCommands(run) {
  const names = ["", ...UNLISTED_COMMANDS];
  for (const name of names) {
    const { stdout } = await run([...wordsOf(name), "--help"]);
    const spellings = usageOf(stdout).names.at(-1)?.split("|") ?? [];
    const found = [
      ...(name ? spellings.map((last) => name.replace(/\S+$/, last)) : []),
      ...(stdout.includes("[command]") ? rowsOf(stdout) : [])
        .map(({ term }) => term.split(" ")[0])
        .filter((word) => !word?.startsWith("-") && word !== "help")
        .map((word) => `${name} ${word}`.trim()),
    ];
    names.push(...found.filter((each) => !names.includes(each)));
  }
  return names.sort();
}

/**
 * Those of the named commands that exist. Each is asked itself, so how its parent lists it is free.
 * @param {Run} run
 * @param {string[]} names
 */
export async function readCommands(run, names) {
  const cores = new Semaphore(os.availableParallelism());
  const entries = await Promise.all(
    names.map(async (name) => {
      const { stdout } = await cores.runExclusive(() => run([...wordsOf(name), "--help"]));
      return /** @type {const} */ ([`mycelium ${name}`.trim(), commandOf(name, stdout)]);
    }),
  );
  return Object.fromEntries(entries.filter(([, command]) => command));
}

/**
 * Undefined if there is no such command, which shows in its getting the help of its parent.
 * @param {string} name
 * @param {string} help
 */
export function commandOf(name, help) {
  const usage = usageOf(help);
  if (usage.names.length !== 1 + wordsOf(name).length) return undefined;

  const rows = rowsOf(help);
  const args = usage.placeholders.map((placeholder) => {
    const row = rows.find(({ term }) => term === placeholder.replace(/^.|(\.\.\.)?.$/g, ""));
    return valueOf(placeholder, row?.text);
  });
  const flags = rows
    .filter(({ term }) => term.startsWith("-"))
    .flatMap(({ term, text }) => {
      const [spelt = "", placeholder] = term.split(/ (?=[<[])/);
      const spellings = spelt.split(", ");
      const value = placeholder && valueOf(placeholder, text);
      return spellings.map((flag) => [flag, { long: spellings.at(-1), value }]);
    });
  return { args, flags: Object.fromEntries(flags) };
}

/** @param {string} help */
function usageOf(help) {
  const words = wordsOf(/^Usage: (.*)/m.exec(help)?.[1] ?? "");
  return {
    names: words.filter((word) => /^\w/.test(word)),
    placeholders: words.filter((word) => /^[<[](?!options]|command])/.test(word)),
  };
}

/**
 * The rows under every heading, each with its wrapped lines joined.
 * @param {string} help
 */
function rowsOf(help) {
  return [...help.matchAll(/^ {2}(\S+(?: \S+)*)(.*(?:\n {3,}.*)*)/gm)].map(
    ([, term = "", text = ""]) => ({ term, text: text.replace(/\s+/g, " ").trim() }),
  );
}

/**
 * @param {string} placeholder Such as `<id>` or `[paths...]`.
 * @param {string} text Its description, which Commander ends with any choices and default.
 */
function valueOf(placeholder, text = "") {
  const choices = /\(choices: ("[^"]*"(?:, "[^"]*")*)/.exec(text)?.[1];
  return {
    isRequired: placeholder.startsWith("<"),
    isVariadic: /\w\.\.\..$/.test(placeholder),
    choices: choices && JSON.parse(`[${choices}]`),
    default: /(?:\(|", )default: (.*)\)$/.exec(text)?.[1],
  };
}

/** @param {string} text */
function wordsOf(text) {
  return text.split(" ").filter(Boolean);
}

/**
 * @param {Json} object
 * @param {(value: any, key: string) => unknown} change
 * @returns {Json}
 */
function mapValues(object, change) {
  return Object.fromEntries(Object.entries(object).map(([key, each]) => [key, change(each, key)]));
}
