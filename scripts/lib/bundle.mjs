import { rmSync } from "node:fs";
import path from "node:path";
import { setFlagsFromString } from "node:v8";
import { build } from "esbuild";
import { compile } from "../../bin/bytecode.cjs";
import { ROOT } from "./run.mjs";
import { filesIn } from "./stamp.mjs";

/** CommonJS code that is inlined into an ES module still expects to have `require`. */
const PROVIDE_REQUIRE =
  'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);';

/** @type {import("esbuild").BuildOptions} */
const FOR_NODE = {
  absWorkingDir: ROOT,
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node20",
  outdir: ".build",
  outExtension: { ".js": ".mjs" },
  // Its main file is a UMD wrapper, whose `require` a bundler cannot follow.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  sourcemap: true,
  logLevel: "warning",
};

/**
 * The embedding library imports an image library and a browser runtime that text never needs.
 * It only checks that they are there.
 * @type {import("esbuild").Plugin}
 */
const leaveOutUnused = {
  name: "leave-out-unused",
  setup(bundler) {
    bundler.onResolve({ filter: /^(sharp|onnxruntime-web)$/ }, (imported) => ({
      path: imported.path,
      namespace: "unused",
    }));
    bundler.onLoad({ filter: /./, namespace: "unused" }, () => ({ contents: "export default {}" }));
  },
};

/**
 * Bundles our own code to `.build/<name>.mjs`, and leaves packages in `node_modules`.
 * @param {string} name
 * @param {string} entry
 */
export async function bundleProgram(name, entry) {
  await build({ ...FOR_NODE, entryPoints: { [name]: entry }, packages: "external" });
}

const SERVER_ENTRIES = { server: "lib/transports/server/main.ts", offline: "lib/host/offline.ts" };

/**
 * Every start loads these, and Node is slow to load their many files one by one. A package stays
 * off the list if it reads files beside its code, or if one that is off it must share its classes.
 */
const INLINED_IN_SERVER = [
  "@prisma/adapter-pg",
  "diff",
  "jose",
  "jschardet",
  "jsonrepair",
  "libphonenumber-js/max",
  "markdown-it",
  "pg",
  "pglite-prisma-adapter",
  "rate-limiter-flexible",
  "smol-toml",
  "yaml",
  "zod",
];

/** @type {import("esbuild").Plugin} */
const leaveOtherPackages = {
  name: "leave-other-packages",
  setup(bundler) {
    bundler.onResolve({ filter: /^@?\w/ }, ({ path: name, importer, kind }) => {
      const isOurImport =
        kind !== "entry-point" && !path.relative(ROOT, importer).includes("node_modules");
      return isOurImport && !INLINED_IN_SERVER.includes(name) ? { external: true } : undefined;
    });
  },
};

/** In chunks, so that a door whose SDK is large loads only when it is used. */
export async function bundleServer() {
  await build({
    ...FOR_NODE,
    entryPoints: SERVER_ENTRIES,
    banner: { js: PROVIDE_REQUIRE },
    plugins: [leaveOtherPackages],
    splitting: true,
    chunkNames: "server-chunks/[name]-[hash]",
  });
}

/** Each `NAME.worker.ts` becomes `.build/NAME.worker.mjs`, with its packages inlined. */
export async function bundleWorkers() {
  const workers = workerEntries();
  await bundleInlined(
    Object.fromEntries(workers.map((file) => [path.basename(file, ".ts"), file])),
  );
}

/** @param {Record<string, string>} entryPoints Each source file, by its name under `.build`. */
export async function bundleInlined(entryPoints) {
  await build({
    ...FOR_NODE,
    entryPoints,
    external: ["onnxruntime-node"],
    banner: { js: PROVIDE_REQUIRE },
    plugins: [leaveOutUnused],
  });
}

/** Every command would pay to read these, and an installed package has them beside it. */
const SELDOM_USED = [
  "@modelcontextprotocol/server",
  "iconv-lite",
  "jschardet",
  "tar",
  "undici",
  "yaml",
];

/**
 * A function, which `bin/bytecode.cjs` calls.
 * @type {import("esbuild").BuildOptions}
 */
const FOR_BYTECODE = {
  ...FOR_NODE,
  format: "cjs",
  outExtension: { ".js": ".cjs" },
  banner: { js: "(function (module, require, bundleUrl, importFile) {" },
  footer: { js: "})" },
  minifyWhitespace: true,
  sourcemap: false,
  define: { "import.meta.url": "bundleUrl" },
  supported: { "dynamic-import": false },
};

/** One script, in which a command starts only what it uses. */
export async function bundleCli() {
  rmSync(path.join(ROOT, ".build", "cli"), { recursive: true, force: true });
  await build({
    ...FOR_BYTECODE,
    entryPoints: ["lib/transports/cli/main.ts"],
    outdir: ".build/cli",
    external: SELDOM_USED,
  });
  const cli = compile("cli/main");
  await cli.run().warmUp();
  cli.keepBytecode();
}

/** One small script. The packages that it may need stay outside. */
export async function bundleHook() {
  rmSync(path.join(ROOT, ".build", "hook.bytecode"), { force: true });
  await build({
    ...FOR_BYTECODE,
    entryPoints: { hook: "lib/agent-clients/hook/main.ts" },
    packages: "external",
  });
  // The build cannot run a hook, so it has V8 compile every function without waiting for a call.
  setFlagsFromString("--no-lazy");
  const hook = compile("hook");
  setFlagsFromString("--lazy");
  hook.keepBytecode();
}

/** The files of ours that Next's pages and routes import, directly or not. */
export function findNextInputs() {
  return findInputs({ entryPoints: nextEntries(), packages: "external" });
}

/** The files, of packages too, that go into the server, the pages, the command line and the workers. */
export async function findInlinedFiles() {
  const inServer = await findInputs({ entryPoints: SERVER_ENTRIES, plugins: [leaveOtherPackages] });
  const inOthers = await findInputs({
    entryPoints: [...nextEntries(), ...workerEntries(), "lib/transports/cli/main.ts"],
    external: ["next", "react", "react-dom", "onnxruntime-node"],
    plugins: [leaveOutUnused],
  });
  return [...inServer, ...inOthers];
}

function nextEntries() {
  return filesIn("app").filter((file) => /\.tsx?$/.test(file));
}

function workerEntries() {
  return filesIn("lib").filter((file) => file.endsWith(".worker.ts"));
}

/** @param {import("esbuild").BuildOptions} options */
async function findInputs(options) {
  const { metafile } = await build({
    ...FOR_NODE,
    ...options,
    loader: { ".css": "empty" },
    sourcemap: false,
    splitting: true,
    write: false,
    metafile: true,
  });
  return Object.keys(metafile.inputs);
}
