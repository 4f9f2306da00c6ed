import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { filesIn } from "@/scripts/lib/stamp.mjs";
import { findBreaches } from "@/scripts/lib/walls.mjs";

const sources = new Map(
  filesIn("app", "bench", "components", "lib")
    .filter((file) => /\.tsx?$/.test(file) && !/\.test\.|\/(testing|generated)\//.test(file))
    .map((file) => [file, readFileSync(file, "utf8")]),
);

test("every import points down the order, and through a face", () => {
  expect(sources.size).toBeGreaterThan(300);
  expect(findBreaches(sources)).toEqual([]);
});

test.each([
  ["lib/modules/memory/a.ts", 'import { a } from "@/lib/modules/plan";', /comes later/],
  ["lib/modules/memory/a.ts", 'import type { A } from "../plan/contract";', /comes later/],
  ["lib/modules/plan/a.ts", 'type Hall = import("@/lib/host").Hall;', /comes later/],
  ["lib/platform/db/a.ts", 'const a = await import("@/lib/modules/rooms");', /comes later/],
  ["lib/modules/plan/a.ts", 'export { a } from "@/lib/modules/memory/key";', /behind its faces/],
  ["lib/modules/presence/a.ts", 'import { a } from "@/lib/git/run";', /never runs git/],
  ["components/a.tsx", 'import { a } from "@/lib/modules/plan";', /only its contract/],
  ["lib/platform/errors/a.ts", 'import type { A } from "../db/database";', /import each other/],
  ["lib/modules/stray/a.ts", "", /no known part/],
])("%s cannot say: %s", (file, line, breach) => {
  expect(findBreaches(new Map([...sources, [file, line]])).join("\n")).toMatch(breach);
});
