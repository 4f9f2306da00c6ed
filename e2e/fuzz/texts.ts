import fc from "fast-check";

/** Repeated, each is a worst case for some parser: markdown, YAML, globs, paths or a regex. */
export const UNITS = [
  ...[
    "a",
    " ",
    "\t",
    "\n",
    "a ",
    "1",
    "1 ",
    "1.",
    "a.",
    "a-",
    "a/",
    "/",
    "../",
    "@a",
    "a@",
    "é",
    "😀",
  ],
  ...[
    "[",
    "[a](",
    "[[",
    "![",
    "*a",
    "*a **a ",
    "_",
    "`",
    "``a",
    "> ",
    "- ",
    "#",
    "# a\n",
    "|a",
    "<a ",
  ],
  ...[
    "<!--",
    "\\",
    "&",
    "- [ ] a\n",
    "```\n",
    "a: ",
    "a=b, ",
    "{",
    "{a,",
    "(",
    "(a+)+",
    "*/",
    "**/",
    "?",
  ],
  ...["\u0301", "\u200b", "\ufdfa", "'", '"', "%", "A", "Aa ", "http://", ": ", ", "],
];

/** Each alias doubles, to a billion billion items. */
export const ALIAS_BOMB = Array.from(
  { length: 60 },
  (_, level) => `l${level}: &l${level} [${level ? `*l${level - 1}, *l${level - 1}` : "x"}]\n`,
).join("");

/** Legal wherever text is, and apt to be taken for something else. */
const AWKWARD = [
  ...["constructor", "toString", "__proto__", "hasOwnProperty", "length", "then", "null", "room"],
  ...[
    "CognitiveEngine",
    "0",
    "-1",
    "1e999",
    "NaN",
    "true",
    ".",
    "..",
    "a/../b",
    "CON",
    "a.md",
    "~",
  ],
  ...[
    "%",
    "%00",
    "_",
    "\\",
    "'; --",
    "$1",
    "$&",
    "a:b",
    "a:session:b",
    ":session:",
    "@",
    "*",
    "**",
  ],
  ...[
    "{a,b}*",
    "[z-a]*",
    "{1..99999999}*,}",
    "(a+)+$*",
    "İ",
    "ß",
    "ǅ",
    "\u202e",
    "\ufeff",
    "\uffff",
    "😀",
  ],
  ...["<b>", "- [x] a", "# a", "a\r\nb", "---\n", "---\na: [\n---\n", `---\n${ALIAS_BOMB}---\n`],
  ...["plan/tasks", "plan", "log/episodes/a", "a/b/c", "+1 555 010 0199", "\u001b[2J", "\u2028"],
  ...["0000-01-01T00:00:00Z", "9999-12-31T23:59:59-23:59", "+275760-09-13T00:00:00Z", "2026-02-30"],
  ...["253402300800000", "9".repeat(400), "00000000-0000-0000-0000-000000000000"],
];

const WORDS = ["cache", "redis", "food", "place", "deploy", "weekly", "we", "chose", "not", "3"];

export function repeated(unit: string, length: number): string {
  return unit.repeat(Math.floor(length / unit.length));
}

/** Text of at most that length. */
export function text(maxLength: number): fc.Arbitrary<string> {
  const words = fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 6 });
  const longest = fc.tuple(fc.constantFrom(...UNITS), fc.constantFrom("", "a", "!"));
  return fc
    .oneof(
      { weight: 6, arbitrary: words.map((all) => all.join(" ")) },
      { weight: 3, arbitrary: fc.constantFrom(...AWKWARD) },
      fc.string({ unit: "grapheme", minLength: 1 }),
      longest.map(([unit, end]) => repeated(unit, maxLength - end.length) + end),
    )
    .map((value) => value.slice(0, maxLength).toWellFormed());
}

export const unstorable = fc.constantFrom("\0", "a\0b", "\ud800", "a\udfffb", "\udc00\ud800");
