import { expect, test } from "vitest";
import { wordFields } from "./word-fields";

test.each([
  [
    "items[0].key: is bad; items[0].tags[2]: is long.",
    ["items[0].key", "items[0].tags[2]"],
    "Key: is bad; Tags: is long.",
  ],
  ["issues.cache size[1]: is empty.", ["issues.cache size[1]"], "Cache size: is empty."],
  ["ends_at: is past.", undefined, "The closing time: is past."],
  ["Nothing was written: the disk is full.", undefined, "Nothing was written: the disk is full."],
])("%j is worded for a form", (detail, fields, worded) => {
  expect(wordFields(detail, fields)).toBe(worded);
});
