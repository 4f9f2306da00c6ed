import { readFileSync } from "node:fs";
import path from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { vector } from "@electric-sql/pglite-pgvector";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import * as bindings from "@prisma/schema-engine-wasm/schema_engine_bg";
import { PrismaPGlite } from "pglite-prisma-adapter";
import { ROOT } from "./run.mjs";
import { filesIn } from "./stamp.mjs";

/** @typedef {{ path: string, content: string }} SourceFile */

/**
 * @param {string} folder
 * @param {string} ending
 * @returns {SourceFile[]}
 */
function readSources(folder, ending) {
  return filesIn(folder)
    .filter((file) => file.endsWith(ending))
    .sort()
    .map((file) => ({ path: file, content: readFileSync(path.join(ROOT, file), "utf8") }));
}

export function readSchema() {
  return readSources("prisma/schema", ".prisma");
}

/** The package expects a bundler to load its WebAssembly, and has no types for doing so by hand. */
function startEngine() {
  const file = path.join(ROOT, "node_modules/@prisma/schema-engine-wasm/schema_engine_bg.wasm");
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(readFileSync(file)), {
    "./schema_engine_bg.js": /** @type {never} */ (bindings),
  });
  Reflect.get(bindings, "__wbg_set_wasm")(exports);
  /** @type {() => void} */ (exports.__wbindgen_start)();
  return /** @type {typeof import("@prisma/schema-engine-wasm")} */ (
    /** @type {unknown} */ (bindings)
  );
}

const { SchemaEngine } = startEngine();

/**
 * The SQL that would take a migrated database to `schema`; empty when they agree. It needs no
 * database server and no download.
 * @param {SourceFile[]} schema
 */
export async function findDrift(schema) {
  const database = await PGlite.create({ extensions: { vector } });
  try {
    for (const { content } of readSources("prisma/migrations", ".sql"))
      await database.exec(content);

    const engine = await SchemaEngine.new(
      { datamodels: schema.map((file) => [file.path, file.content]) },
      () => {},
      bindMigrationAwareSqlAdapterFactory(new PrismaPGlite(database)),
    );
    const { exitCode, stdout } = await engine.diff({
      from: { tag: "schemaDatasource", files: schema, configDir: ROOT },
      to: { tag: "schemaDatamodel", files: schema },
      script: true,
      exitCode: true,
      filters: { externalTables: [], externalEnums: [] },
    });
    return exitCode === 0 ? "" : (stdout ?? "");
  } finally {
    await database.close();
  }
}
