import fc from "fast-check";
import { expect, it } from "vitest";
import * as z from "zod";
import { readAnswer } from "./read-answer";

const schema = z.object({ items: z.array(z.object({ a: z.string(), b: z.string().optional() })) });

it.each([
  ["a code fence and chatter", 'Sure!\n```json\n{"items": [{"a": "x"}]}\n```\nAnything else?'],

  ["slips of syntax", "{items: [{'a': 'x',},]}"],
  ["a cut-off end", '{"items": [{"a": "x"}, {"a": "half a wo'],
  ["items that do not fit", '{"items": [{"a": 3}, {"a": "x", "b": null}, "y"]}'],
  ["control characters", String.raw`{"items": [{"a": "\u0000x\n"}]}`],
])("reads an answer with %s", (_, text) => {
  expect(readAnswer(text, schema)).toEqual({ items: [{ a: "x" }] });
});

it("gives any other text an answer that fits, or none", () => {
  const unit = fc.constantFrom("{", "}", "[", "]", '"items":', '"a":', '"x"', ",", "null", "\\");
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 30 }), (text) => {
      expect(schema.optional().safeParse(readAnswer(text, schema)).success).toBe(true);
    }),
    { seed: 9, numRuns: 500 },
  );
});
