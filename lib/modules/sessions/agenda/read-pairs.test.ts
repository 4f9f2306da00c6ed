import fc from "fast-check";
import { expect, it } from "vitest";
import { offerField } from "../schemas/offer";
import { readPairs } from "./derive-agenda";

it.each([
  ["I want budget=high, scope=small.", { budget: "high", scope: "small" }],
  ["Use `db=postgres` (node=20.19)!", { db: "postgres", node: "20.19" }],
  ['day="next friday";cost=10,000', { day: "next friday", cost: "10,000" }],
  ["bütçe=yüksek\n数据库=postgres。", { bütçe: "yüksek", 数据库: "postgres" }],
  ["See https://example.com/?a=b&c=d, run --force=true, if x==y or x = y.", {}],
])("reads the pairs in %j", (text, pairs) => {
  expect(Object.fromEntries(readPairs(text))).toEqual(pairs);
});

it("finds only pairs that a seat could send back in an offer", () => {
  const unit = fc.constantFrom(..."ab1=_ ,.\"'\n\u001b😀", "__proto__", "x".repeat(300));
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 30 }), (text) => {
      const offer = Object.fromEntries(readPairs(text));
      expect(offerField.parse(offer)).toEqual(offer);
    }),
    { seed: 3, numRuns: 500 },
  );
});
