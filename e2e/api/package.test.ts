import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import path from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { readMigrations } from "@/lib/platform/db/migrate";
import manifest from "@/package.json";
import { composeNotices } from "@/scripts/lib/notices.mjs";
import { ROOT } from "@/scripts/lib/run.mjs";
import { filesIn } from "@/scripts/lib/stamp.mjs";

// `npm run check:package` installs and runs it, which takes too long for here.

const packed = JSON.parse(
  execFileSync("npm", ["pack", "--dry-run", "--json", "--ignore-scripts"], {
    cwd: ROOT,
    encoding: "utf8",
    maxBuffer: Infinity,
  }),
)[0].files.map((file) => file.path);

/** The command's and the hook's bundles take `require` as a parameter, which hides their imports. */
const seeRequires = {
  name: "see-requires",
  setup(bundler) {
    bundler.onLoad({ filter: /\.build.*\.cjs$/ }, ({ path: file }) => ({
      contents: readFileSync(file, "utf8").replace("(module, require,", "(module,"),
    }));
  },
};

/** What the programs in the package import, followed through its own files. */
async function findImports() {
  const workers = filesIn("lib").filter((file) => file.endsWith(".worker.ts"));
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: [
      ...["server.mjs", "offline.mjs", "hook.cjs", "cli/main.cjs"].map((file) => `.build/${file}`),
      ...workers.map((file) => `.build/${path.basename(file, ".ts")}.mjs`),
      "scripts/start.mjs",
    ],
    // Only a checkout builds.
    external: ["./build-steps.mjs"],
    plugins: [seeRequires],
    packages: "external",
    platform: "node",
    format: "esm",
    outdir: "unused",
    logLevel: "error",
    bundle: true,
    write: false,
    metafile: true,
  });
  const packages = Object.values(metafile.inputs)
    .flatMap(({ imports }) => imports)
    .filter(({ external, path: name }) => external && !isBuiltin(name) && /^[@\w]/.test(name))
    .map(({ path: name }) => /^(@[^/]+\/)?[^/]+/.exec(name)![0]);
  return { files: Object.keys(metafile.inputs), packages: new Set(packages) };
}

const imports = await findImports();

test("the package holds every program and migration, and no source, test, map or cache", async () => {
  const migrations = await readMigrations(ROOT);
  const needed = [
    ...imports.files,
    ...migrations.map(({ name }) => `prisma/migrations/${name}/migration.sql`),
    ...[
      "bin/mycelium.cjs",
      "bin/mycelium.mjs",
      "next.config.ts",
      ".next/BUILD_ID",
      ".next/server/app/page.js",
    ],
  ];
  const unwanted = /^(lib|app|components|e2e|bench|\.next\/cache)\/|\.map$|empty-databases/;

  expect(needed.filter((file) => !packed.includes(file))).toEqual([]);
  expect(packed.filter((file) => unwanted.test(file))).toEqual([]);
  // Next links the packages that it leaves out of the pages here, and npm packs no links.
  expect(existsSync(path.join(ROOT, ".next", "node_modules"))).toBe(false);
});

test("its dependencies are what it imports at run time, no more and no fewer", () => {
  // Next loads the first two, and the workers load the last by `require`.
  const used = new Set([...imports.packages, "react", "react-dom", "onnxruntime-node"]);

  expect([...used].toSorted()).toEqual(Object.keys(manifest.dependencies).toSorted());
});

test.each(["next", "react", "react-dom"])(
  "it asks for the very %s that built its pages",
  (name) => {
    const installed = readFileSync(path.join(ROOT, "node_modules", name, "package.json"), "utf8");

    expect(manifest.dependencies[name]).toBe(JSON.parse(installed).version);
  },
);

test("its notices give the licences of what the build copies in", async () => {
  const notices = await composeNotices();

  for (const name of ["@xenova/transformers", "wink-nlp", "commander", "cormorant-garamond"]) {
    expect(notices).toMatch(new RegExp(`${name} \\d.*\\n\\n(?!By )`));
  }
});
