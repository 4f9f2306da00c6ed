import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const { existsSync, readFileSync, writeFileSync } = process.getBuiltinModule("node:fs");
const { Script } = process.getBuiltinModule("node:vm");

const BUNDLE = new URL("../.build/cli/main.cjs", import.meta.url);
const BYTECODE = new URL("../.build/cli/main.bytecode", import.meta.url);

/**
 * Compiling the command line takes longer than most commands do, so the build keeps its bytecode.
 * Node 20 has no cache of its own for that. Another version of Node ignores it and compiles.
 * @returns {typeof import("../lib/transports/cli/main") & { keepBytecode(): void }}
 */
export function loadCli() {
  const cachedData = existsSync(BYTECODE) ? readFileSync(BYTECODE) : undefined;
  const source = readFileSync(BUNDLE, "utf8");
  const script = new Script(source, { filename: ".build/cli/main.cjs", cachedData });

  const bundle = { exports: /** @type {typeof import("../lib/transports/cli/main")} */ ({}) };
  const importFile = (/** @type {string} */ url) => import(url);
  script.runInThisContext()(bundle, require, BUNDLE.href, importFile);
  return {
    ...bundle.exports,
    keepBytecode: () => writeFileSync(BYTECODE, script.createCachedData()),
  };
}
