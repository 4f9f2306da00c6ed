import fc from "fast-check";
import { expect, test } from "vitest";
import { findAddressee, findMentions } from "./addressing";

test.each([
  ["@builder. Stop", ["builder"], "builder"],
  ["@Builder: stop, and @builder too", ["Builder"], "Builder"],
  ["  @claude-3fa9's turn", ["claude-3fa9"], "claude-3fa9"],
  ["@設計、お願い", ["設計"], "設計"],
  ["@builder", ["builder"], "builder"],
  ["Ask (@ada/@bo) or **@cy**!", ["ada", "bo", "cy"], undefined],
  ["@all stop", ["all"], undefined],
  ["@types/node is broken, @bo", ["bo"], undefined],
  ["See node_modules/@types/node and a@b.example", [], undefined],
  ["@cached(60) `@bo` https://x.example/@bo\n```\n@bo\n```", [], undefined],
  ["@Ana Lee, look", ["Ana Lee"], "Ana Lee"],
  ["@lead/docs look", ["lead/docs"], "lead/docs"],
])("%j mentions %j, and is addressed to %s", (text, mentions, addressee) => {
  const known = ["ana", "ana lee", "lead/docs"];

  expect(findMentions(text, known)).toEqual(mentions);
  expect(findAddressee(text, known)).toBe(addressee);
});

test("a name is found whatever punctuation stands around it", () => {
  const name = fc.stringMatching(/^[a-zé]([a-z0-9._-]{0,20}[a-z0-9])?$/);
  const before = fc.constantFrom("", "Hi ", "(", "“", "\n", "cc:", "- ");
  const after = fc.constantFrom("", ".", "...", ", hi", "?", ")", ": x", "\n", " (now)", "—go");

  fc.assert(
    fc.property(before, name, after, (start, handle, end) => {
      expect(findMentions(`${start}@${handle}${end}`)).toEqual([handle]);
    }),
    { seed: 19 },
  );
});
