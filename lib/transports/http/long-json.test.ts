import fc from "fast-check";
import { expect, test } from "vitest";
import { encodeInTurns, isLong } from "./long-json";

test("an answer is long by its lists or by its texts", () => {
  const found = (text) => ({ results: [{ memory: { content_text: text } }] });

  expect([{ tasks: Array(501).fill(0) }, found("x".repeat(600_000))].map(isLong)).toEqual([
    true,
    true,
  ]);
  expect([found("x"), null, "x"].some(isLong)).toBe(false);
});

test("a long answer reads the same in pieces as in one", async () => {
  await fc.assert(
    fc.asyncProperty(fc.jsonValue({ maxDepth: 2 }), async (value) => {
      const tasks = Array(1001).fill(value);
      const files = [{ tasks, value, absent: undefined, at: new Date(0) }, undefined];
      const output = { files, tasks, value };
      expect((await encodeInTurns(output)).toString() === JSON.stringify(output)).toBe(true);
    }),
    { seed: 2, numRuns: 30 },
  );
});
