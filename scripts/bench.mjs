import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { prepare } from "./lib/prepare.mjs";
import { fail, ROOT } from "./lib/run.mjs";

const benchmarks = readdirSync(path.join(ROOT, "bench")).filter((folder) =>
  existsSync(path.join(ROOT, "bench", folder, "main.ts")),
);

// The benchmark reads the rest of the arguments itself, with paths as they were typed.
const [name = ""] = process.argv.splice(2, 1);
if (!benchmarks.includes(name))
  fail(`Usage: npm run bench -- ${benchmarks.join("|")} [--data DIR]`);
process.chdir(process.env.INIT_CWD ?? process.cwd());

// Where the tests keep the embedding model, so that a benchmark writes nothing to the user's home.
process.env.MYCELIUM_MODEL_DIR ??= path.join(ROOT, "node_modules", ".cache", "models");

await prepare({ pages: false });
const { bundleProgram } = await import("./lib/bundle.mjs");
// Two folders down, as `scripts/lib` is, so that the code inlined from there finds the project.
await bundleProgram(`bench/${name}`, `bench/${name}/main.ts`);
await import(new URL(`../.build/bench/${name}.mjs`, import.meta.url).href);
