import fc from "fast-check";
import { expect, test } from "vitest";
import { combineEdits } from "./combine-edits";

const lines = fc.array(fc.constantFrom(..."abcdefgh"), { maxLength: 8 });

test.each([
  ["edits far apart are both made", "a\nb\nc", "A\nb\nc", "a\nb\nC", "A\nb\nC"],
  ["two edits of one line both stay", "a\nb", "a\ntheirs", "a\nmine", "a\ntheirs\nmine"],
  ["the same edit is made once", "a\nb", "a\nB", "a\nB", "a\nB"],
  ["two new texts follow each other", "", "theirs", "mine", "theirs\nmine"],
])("%s", (_name, base, theirs, mine, combined) => {
  expect(combineEdits(base, theirs, mine)).toBe(combined);
});

test("no line that either side wrote is lost, and an untouched side changes nothing", () => {
  const property = fc.property(lines, lines, lines, (base, theirs, mine) => {
    const combine = (...sides: [string[], string[]]) =>
      combineEdits(base.join("\n"), sides[0].join("\n"), sides[1].join("\n"));
    const written = [...theirs, ...mine].filter((line) => !base.includes(line));
    expect(combine(theirs, mine).split("\n")).toEqual(expect.arrayContaining(written));
    expect(combine(base, mine)).toBe(mine.join("\n"));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
