import { expect, test } from "vitest";
import { ndcg } from "./metrics";

test.each([
  [["a", "b"], ["a", "b"], 1],
  [["x", "a"], ["a"], 0.6309],
  [["a", "x"], ["a", "b"], 0.6131],
  [["a", "b"], ["a", "b", "c"], 1],
  [["x", "y", "a"], ["a"], 0],
])("the ranking %j, when %j are relevant, has an nDCG@2 of %d", (ranking, relevant, expected) => {
  expect(ndcg(ranking, new Set(relevant), 2)).toBeCloseTo(expected, 4);
});
