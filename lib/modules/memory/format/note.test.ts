import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { decodeText, encodeText } from "@/lib/platform/text/encoding";
import { SAVED_AS } from "../testing/room-files";
import { joinFrontmatter, splitFrontmatter } from "./frontmatter";
import { parseNote } from "./note";
import { changeYaml } from "./yaml-block";

const SEEDED = { seed: 4, numRuns: 300 };
const CLEAN = "---\ntitle: Café “menu”\ntags: [a, b]\n---\n# Heading\n\nBody\n";

const read = (bytes) => parseNote(decodeText(bytes).text);

describe("a saved file", () => {
  test.each(Object.entries(SAVED_AS))(
    "with %s reads as a clean one, final newline or not",
    (_name, save) => {
      expect(read(save(CLEAN))).toEqual(parseNote(CLEAN));
      expect(read(save(CLEAN.trimEnd()))).toEqual(parseNote(CLEAN));
      const { text, format } = decodeText(save(CLEAN));
      expect(encodeText(text, format)).toEqual(save(CLEAN));
    },
  );

  test.each(["Hi", '{"a": 1}', "---\ntags: [x]\n---\n"])("as short as %j is UTF-16 too", (text) => {
    expect(decodeText(Buffer.from(text, "utf16le")).text).toBe(text);
    expect(decodeText(Buffer.from(text, "utf16le").swap16()).text).toBe(text);
  });

  test("of UTF-8 with a line added in Windows-1252 keeps both", () => {
    const bytes = Buffer.concat([Buffer.from("naïve 🐘\n"), SAVED_AS["Windows-1252"]("café")]);
    expect(read(bytes).body).toBe("naïve 🐘\ncafé");
  });

  test("of any bytes gives text that the database can store, or none", () => {
    fc.assert(
      fc.property(
        fc.uint8Array(),
        fc.constantFrom("", "fffe", "feff", "efbbbf", "fffe0000"),
        (bytes, mark) => {
          const text = decodeText(Buffer.concat([Buffer.from(mark, "hex"), bytes]))?.text ?? "";
          expect(text.isWellFormed() && !/[\0\r]/.test(text)).toBe(true);
        },
      ),
      SEEDED,
    );
  });
});

describe("frontmatter", () => {
  test.each([
    [
      "title: 2026-05-26\ntags: [007, 1.10, true]",
      { title: "2026-05-26", tags: ["007", "1.10", "true"] },
    ],
    ["tags: a, b c", { tags: ["a", "b c"] }],
    ["tags:\n- a\n- a\n-\ntitle:", { tags: ["a"], title: undefined }],
    ['{"title": "As JSON", "version": 3}', { title: "As JSON", version: 3 }],
    ["created_at: 2026-05-26 10:00:00", { createdAt: new Date("2026-05-26T10:00Z") }],
    [
      "created_at: 2026-05-26T10:00:00.123456+02:00",
      { createdAt: new Date("2026-05-26T08:00:00.123Z") },
    ],
    ["version: 1.2.0\ncreated_at: last week", { version: undefined, createdAt: undefined }],
  ])("%j is read as typed", (yaml, expected) => {
    expect(parseNote(`---\n${yaml}\n---\nBody`)).toMatchObject({
      ...expected,
      body: "Body",
      fault: undefined,
    });
  });

  test.each([
    ["title: DB: pick\nversion: 3", { title: "DB: pick", version: 3 }],
    ["title: *x*", { title: "*x*" }],
    ["title: [WIP] plan\ntags:\n\t- a", { title: "[WIP] plan", tags: ["a"] }],
    ["title: one\ntitle: two", { title: "two" }],
    ["tags: [a, b\ntitle: open", { tags: ["a", "b"], title: "open" }],
  ])("%j has a fault, and gives its fields all the same", (yaml, expected) => {
    expect(parseNote(`---\n${yaml}\n---\nBody`)).toMatchObject({
      ...expected,
      body: "Body",
      fault: expect.any(String),
    });
  });

  test.each([
    "---\nJust prose.\n---\nMore",
    "---\n- [ ] a task\n---",
    "---\n# A heading\n---",
    "---\nTodo: today\n- [ ] a task\n---",
    "---\ntitle: never closed",
    "Intro\n---\ntitle: late\n---",
  ])("%j is all body", (text) => {
    expect(parseNote(text)).toMatchObject({ body: text, header: "" });
  });

  test.each(["---\ntitle: T\n---", "---  \ntitle: T\n---\t\n", "\n---\ntitle: T\n...\n"])(
    "%j is all frontmatter",
    (text) => expect(parseNote(text)).toMatchObject({ title: "T", body: "" }),
  );

  test("nested past any reason is a fault and not a crash", () => {
    expect(parseNote(`---\na: ${"[".repeat(20_000)}\n---\nBody`).body).toBe("Body");
  });

  test.each(['{"own": "007", version: 1}\n', "  own: '007'\n  version: 1\n"])(
    "%j can be edited",
    (yaml) => {
      expect(parse(changeYaml(yaml, { version: 2 }))).toEqual({ own: "007", version: 2 });
    },
  );

  test("round-trips any values and body, and leaves other fields as they were", () => {
    const awkward = fc.constantFrom(
      "---",
      "\n",
      ": ",
      " #",
      "'",
      '"',
      "- ",
      "007",
      "null",
      "~",
      "*",
      "é",
      "a",
      " ",
    );
    const text = fc.oneof(fc.string({ unit: awkward }), fc.string({ unit: "grapheme" }));
    const others = fc.shuffledSubarray([
      "# a comment\n",
      "n: 007\n",
      "list:\n- a\n\n- b\n",
      "block: |\n  version: 9\n  ---\n",
      "nested:\n  tags: [x]\n",
      "constructor: 1\n",
    ]);
    fc.assert(
      fc.property(others, text, fc.array(text), text, (lines, key, tags, body) => {
        const yaml = changeYaml(`tags:\n  - old\n${lines.join("")}`, { key, tags, version: 2 });
        const parts = splitFrontmatter(joinFrontmatter(yaml, body));

        expect(parts).toMatchObject({ body, fault: undefined });
        expect(Object.fromEntries(parts.fields)).toMatchObject({ key, tags, version: "2" });
        expect(yaml).toContain(lines.join(""));
      }),
      SEEDED,
    );
  });
});
