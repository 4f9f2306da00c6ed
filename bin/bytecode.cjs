const { existsSync, readFileSync, writeFileSync } = process.getBuiltinModule("node:fs");
const { pathToFileURL } = process.getBuiltinModule("node:url");
const { Script } = process.getBuiltinModule("node:vm");

/**
 * Compiling a bundle takes longer than most commands do, so the build keeps its bytecode. Node 20
 * has no cache of its own for that. Another version of Node ignores it and compiles.
 * @param {string} name Under `.build`, without its extension.
 */
exports.compile = (name) => {
  const stem = `${__dirname}/../.build/${name}`;
  const [file, bytecode] = [`${stem}.cjs`, `${stem}.bytecode`];
  const cachedData = existsSync(bytecode) ? readFileSync(bytecode) : undefined;
  const script = new Script(readFileSync(file, "utf8"), {
    filename: `.build/${name}.cjs`,
    cachedData,
  });

  return {
    /** Gives what the bundle exports. */
    run() {
      const bundle = { exports: /** @type {typeof import("../lib/transports/cli/main")} */ ({}) };
      const importFile = (/** @type {string} */ url) => import(url);
      script.runInThisContext()(bundle, require, pathToFileURL(file).href, importFile);
      return bundle.exports;
    },
    keepBytecode: () => writeFileSync(bytecode, script.createCachedData()),
  };
};
