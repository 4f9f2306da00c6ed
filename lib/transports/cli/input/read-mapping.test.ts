import { mkdtemp, rm, writeFile } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ALIAS_BOMB } from "@/e2e/fuzz/texts";
import { readPreferences } from "./preferences";

async function read(yaml: string) {
  const folder = await mkdtemp(path.join(os.tmpdir(), "mycelium-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  await writeFile(path.join(folder, "own.yaml"), yaml);
  return readPreferences({ preferences: path.join(folder, "own.yaml") });
}

test("a file may use an alias", async () => {
  expect(await read("scores: {a: &same {x: 1}, b: *same}")).toEqual({
    scores: { a: { x: 1 }, b: { x: 1 } },
  });
});

test.each([
  ["an alias bomb", ALIAS_BOMB, /own.yaml.*alias count/],
  ["an alias inside its own anchor", "scores: &a {x: *a, y: *a}", /own.yaml.*own anchor/],
  ["deep nesting", `scores: ${"[".repeat(5000)}${"]".repeat(5000)}`, /own.yaml is/],
])("a file with %s is refused by name", async (_, yaml, message) => {
  await expect(read(yaml)).rejects.toThrow(message);
});
