import { build } from "esbuild";
import { expect, test } from "vitest";
import { ROOT } from "@/scripts/lib/run.mjs";

const ENTRY = "lib/agent-clients/hook/main.ts";

test("the hook loads no package before it needs one, since it runs at every edit", async () => {
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: [ENTRY],
    bundle: true,
    platform: "node",
    packages: "external",
    metafile: true,
    write: false,
  });

  const loaded = new Set([ENTRY]);
  const packages = [];
  for (const file of loaded) {
    for (const { path, kind, external } of metafile.inputs[file].imports) {
      if (kind === "dynamic-import" || path.startsWith("node:")) continue;
      if (!external) loaded.add(path);
      else packages.push(`${path} in ${file}`);
    }
  }
  expect(loaded.size).toBeGreaterThan(5);
  expect(packages).toEqual([]);
});
