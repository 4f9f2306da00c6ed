import path from "node:path";
import ts from "typescript";

/** The parts of `lib/`, lowest first. Each may import only those before it. */
export const ORDER = [
  "platform",
  "git",
  ...[
    "rooms",
    "access",
    "llm",
    "embeddings",
    "memory",
    "search",
    "messages",
    "graph",
    "plan",
    "presence",
    "sessions",
    "inbox",
    "waking",
    "overview",
    "backup",
    "node",
  ].map((name) => `modules/${name}`),
  "host",
  "agent-clients",
  "transports",
];

/** Parts whose folders need no fixed order, but must not import each other in a circle. */
const SUBDIVIDED = ["platform", "transports"];

/** The server never runs a program for a caller, so nothing that it loads may reach git. */
const SERVER = /^(modules\/|host$)/;

/**
 * Every import that breaks the layout, type imports included.
 * @param {ReadonlyMap<string, string>} sources The text of each source file, by its path.
 * @returns {string[]}
 */
export function findBreaches(sources) {
  /** @type {Map<string, Set<string>>} */
  const folderImports = new Map();
  const breaches = [];

  for (const [file, text] of sources) {
    if (file.startsWith("lib/") && !partOf(file)) breaches.push(`${file} is in no known part`);
    for (const target of importsOf(file, text)) {
      const fault = findFault(file, target);
      if (fault) breaches.push(`${file} imports ${target}, ${fault}`);

      const [from, to] = [folderOf(file), folderOf(target)];
      if (from && to && from !== to) {
        folderImports.set(from, (folderImports.get(from) ?? new Set()).add(to));
      }
    }
  }
  const cycle = findCycle(folderImports);
  return cycle ? [...breaches, `These import each other: ${cycle.join(" → ")}`] : breaches;
}

/** @param {string} file @param {string} target */
function findFault(file, target) {
  const [from, to] = [partOf(file), partOf(target)];
  if (!to || from === to) return undefined;
  if (from && ORDER.indexOf(to) > ORDER.indexOf(from)) return "which comes later in the order";
  if (from && SERVER.test(from) && to === "git") return "but the server never runs git";
  if (!SERVER.test(to) || target === `lib/${to}/contract`) return undefined;
  if (/^(app|components)\//.test(file)) return "but a page may use only its contract";
  return target === `lib/${to}` ? undefined : "which is behind its faces";
}

/** @param {string} file @param {string} text */
function importsOf(file, text) {
  return ts.preProcessFile(text).importedFiles.flatMap(({ fileName }) => {
    if (fileName.startsWith("@/")) return fileName.slice(2);
    return fileName.startsWith(".") ? path.posix.join(path.posix.dirname(file), fileName) : [];
  });
}

/** @param {string} file */
function partOf(file) {
  return ORDER.find((part) => `${file}/`.startsWith(`lib/${part}/`));
}

/** @param {string} file */
function folderOf(file) {
  const [root, part = "", folder = ""] = file.replace(/\.tsx?$/, "").split("/");
  return root === "lib" && SUBDIVIDED.includes(part) ? `${part}/${folder}` : undefined;
}

/**
 * @param {ReadonlyMap<string, ReadonlySet<string>>} edges
 * @returns {string[] | undefined}
 */
function findCycle(edges) {
  const cleared = new Set();
  /** @type {(node: string, trail: string[]) => string[] | undefined} */
  const visit = (node, trail) => {
    if (trail.includes(node)) return [...trail.slice(trail.indexOf(node)), node];
    if (cleared.has(node)) return undefined;
    for (const next of edges.get(node) ?? []) {
      const cycle = visit(next, [...trail, node]);
      if (cycle) return cycle;
    }
    cleared.add(node);
    return undefined;
  };
  return [...edges.keys()].map((node) => visit(node, [])).find(Boolean);
}
