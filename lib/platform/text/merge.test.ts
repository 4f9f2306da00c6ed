import fc from "fast-check";
import { expect, test } from "vitest";
import { mergeEdits, mergeSets } from "./merge";

const combine = (base, one, other) =>
  mergeEdits(base, one, other, ({ first, second }) => [...first, ...second]);

test.each([
  ["edits far apart are both made", "a\nb\nc", "A\nb\nc", "a\nb\nC", "A\nb\nC"],
  ["so are those of neighbouring lines", "a\nb", "A\nb", "a\nB", "A\nB"],
  [
    "and of different words",
    "We use Redis daily.",
    "We try Redis daily.",
    "We use Redis weekly.",
    "We try Redis weekly.",
  ],
  ["and of a box and its text", "- [ ] Ship", "- [x] Ship", "- [ ] Ship it", "- [x] Ship it"],
  ["and of text without spaces", "我们用数据库", "他们用数据库", "我们用数据表", "他们用数据表"],
  ["two edits of one word both stay", "a\nb", "a\ntheirs", "a\nmine", "a\ntheirs\nmine"],
  ["a clash does not double its neighbour", "a\nb", "A\nx", "a\ny", "A\nx\ny"],
  ["an edit outlasts a deletion", "a\nb\nc", "a\nc", "a\nB\nc", "a\nB\nc"],
  ["the same edit is made once", "a\nb", "a\nB", "a\nB", "a\nB"],
  ["two new texts follow each other", "", "theirs", "mine", "theirs\nmine"],
])("%s", (_name, base, theirs, mine, combined) => {
  expect(combine(base, theirs, mine)).toBe(combined);
});

test("no word that either side wrote is lost, and an untouched side changes nothing", () => {
  const word = fc.constantFrom(..."abcdefghijkl");
  const text = fc
    .array(fc.array(word, { maxLength: 3 }), { maxLength: 6 })
    .map((lines) => lines.map((words) => words.join(" ")).join("\n"));
  const property = fc.property(text, text, text, (base, theirs, mine) => {
    const written = `${theirs} ${mine}`.split(/\s/).filter((one) => !base.includes(one));

    expect(combine(base, theirs, mine).split(/\s/)).toEqual(expect.arrayContaining(written));
    expect([combine(base, base, mine), combine(base, mine, base)]).toEqual([mine, mine]);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("a set keeps what either side added, and loses what either removed", () => {
  expect(mergeSets(["a", "b"], ["a", "b", "c"], ["b", "d"])).toEqual(["b", "c", "d"]);
});
