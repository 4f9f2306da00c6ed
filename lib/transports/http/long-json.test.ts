import fc from "fast-check";
import { expect, test } from "vitest";
import { encodeInTurns } from "./long-json";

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
