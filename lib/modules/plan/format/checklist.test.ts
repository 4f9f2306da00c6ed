import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseNote } from "@/lib/modules/memory";
import { SAVED_AS } from "@/lib/modules/memory/testing/room-files";
import { decodeText } from "@/lib/platform/text/encoding";
import {
  findTasks,
  parseChecklist,
  readChecklist,
  readExtended,
  readInTurns,
  withBox,
} from "./checklist";
import { appendTasks, rewriteTask, setBox, writeUids } from "./write-tasks";

const SEEDED = { seed: 4, numRuns: 300 };

const LINES = [
  ...[
    "- [ ] a",
    "* [x] b [c]",
    "  - [ ] é",
    "1. [X] d",
    "> - [ ] e",
    "- [ ]",
    "    - [ ] f",
    "\t- [ ] g",
  ],
  ...[
    "",
    "",
    "prose [ ]",
    "# Heading",
    "```",
    "~~~",
    "<!--",
    "-->",
    "<div>",
    "<script>",
    "<?",
    "===",
    "a | b",
    "--|--",
  ],
];
const document = fc
  .array(fc.constantFrom(...LINES), { maxLength: 12 })
  .map((lines) => lines.join("\n"));

describe("a task", () => {
  test.each([
    ["- [ ] a\n* [x] b\n+ [X] c\n\n1. [ ] d\n2) [x] e", ["1 a", "2 ✓ b", "3 ✓ c", "5 d", "6 ✓ e"]],
    ["- [ ] outer\n  - [x] inner", ["1 outer", "2 ✓ inner"]],
    ["> - [ ] quoted\n>   and wrapped", ["1 quoted and wrapped"]],
    ["-   [ ]\t**kept** `as` [typed](x)  ", ["1 **kept** `as` [typed](x)"]],
    ["-\n  [ ] below its bullet", ["2 below its bullet"]],
    ["- [/] a\n- [-] b\n- [~] c\n- [>] d", ["1 a", "2 ✗ b", "3 ✗ c", "4 d"]],
    ["- [] a\n- [ x] b\n- [✔️] c\n- [\u00a0]\u00a0d", ["1 a", "2 ✓ b", "3 ✓ c", "4 d"]],
    ["Prose\n- [ ] straight after", ["2 straight after"]],
    ["```\n- [ ] no\n```\n<!--\n- [ ] no\n-->\n- [ ] yes", ["7 yes"]],
  ])("is found in %j", (body, expected) => {
    expect(
      findTasks(body).map(
        ({ line, box, text }) => `${line}${{ open: "", done: " ✓", dropped: " ✗" }[box]} ${text}`,
      ),
    ).toEqual(expected);
  });

  test.each([
    "~~~md\n- [ ] unclosed fence",
    "    - [ ] indented code",
    "<!-- - [ ] comment -->",
    "[ ] no bullet",
    "- [ ]no space",
    "- [ ] ",
    "- [y] other mark",
    "- \\[ ] escaped",
    "- first\n\n  [ ] second paragraph",
    "- [ ] a heading\n  ===",
    "- > [ ] quoted inside",
  ])("is not found in %j", (body) => expect(findTasks(body)).toEqual([]));

  test.each([
    ["[ ] no bullet", [1]],
    ["- [ ]no space\n\n-[ ] nor here\n\n• [x] pasted\n\n☐ drawn", [1, 3, 5, 7]],
    ["- [y] other mark", [1]],
    ["text\n\n    - [ ] indented code", [3]],
    ["<details>\n- [ ] in HTML\n</details>", [2]],
    ["- [P] tasks = different files\n- [1] A source\n- [x](link)\n\n[x]: http://a.example", []],
    ["```\n- [ ] shown\n```\n<!--\n- [ ] hidden\n-->\n- [ ] ", []],
  ])("is missed in %j, with a warning for lines %j", (body, lookalikes) => {
    expect(readChecklist(body)).toEqual({ items: [], lookalikes });
  });

  test("has the marks of its line, and the details and steps under it", () => {
    const [task, step, last] = findTasks(
      [
        "- [ ] T2 Write the migration @api !high (after T1) <!-- t-9x7m2 -->",
        "  Keep `ids`.",
        "  - a plain bullet",
        "  - [ ] Back up",
        "    first",
        "",
        "  Then tell ops.",
        "- [ ] Load-test it (depends on T2, t-4k2pq and 1.2) (after lunch) `!low`",
      ].join("\n"),
    );
    expect(task).toMatchObject({
      text: "T2 Write the migration @api !high (after T1)",
      title: "T2 Write the migration",
      label: "T2",
      owners: ["api"],
      priority: "high",
      after: ["T1"],
      writtenUid: "t-9x7m2",
      details: "Keep `ids`.\n- a plain bullet\nThen tell ops.",
    });
    expect(step).toMatchObject({ parentLine: 1, title: "Back up", details: "first" });
    expect(last).toMatchObject({
      title: "Load-test it (after lunch) `!low`",
      after: ["T2", "t-4k2pq", "1.2"],
      priority: "normal",
    });
  });

  test.each([
    ["a (depends on T008-T010)", "a", ["T008", "T009", "T010"]],
    ["a (after T1 is merged)", "a (after T1 is merged)", ["T1"]],
    [`a (after ${"t-12345, ".repeat(60)}`, expect.any(String), []],
  ])("that reads %j waits on what it names", (text, title, after) => {
    expect(findTasks(`- [ ] ${text}`)).toMatchObject([{ title, after }]);
  });

  test.each([
    ["@Planner: write the docs", "write the docs", ["Planner"], []],
    ["write the docs @a @b.c !low", "write the docs", ["a", "b.c"], []],
    ["pair (@reviewer, @planner).", "pair (@reviewer, @planner).", ["reviewer", "planner"], []],
    ["review: @ana (decision aaaa1111)", "review: @ana", ["ana"], []],
    ["Add @Transactional to orders", "Add @Transactional to orders", [], ["Transactional"]],
    ["mail a@b.example on @types/node, `@ts-ignore`", expect.any(String), [], []],
  ])("that reads %j has its title and its names", (text, title, owners, mentioned) => {
    expect(findTasks(`- [ ] ${text}`)).toMatchObject([{ title, owners, mentioned }]);
  });

  test("of any text and details is added to any document as one more, with its step", () => {
    const text = fc.oneof(document, fc.string({ unit: "binary" }));
    fc.assert(
      fc.property(document, text, text, (before, added, details) => {
        const steps = [{ text: added, uid: "t-22222" }];
        const body = appendTasks(before, [{ text: added, details, steps, uid: "t-11111" }]);
        const tasks = findTasks(body);
        const at = tasks.findIndex(({ writtenUid }) => writtenUid === "t-11111");

        expect(tasks[at]).toMatchObject({ box: "open", parentLine: undefined });
        expect(tasks.at(-1)).toMatchObject({ writtenUid: "t-22222", parentLine: tasks[at].line });
        expect(tasks.slice(0, at).map(({ text }) => text)).toEqual(
          findTasks(before).map(({ text }) => text),
        );
        expect(body).toContain(before);
      }),
      SEEDED,
    );
  });

  test("is given its uid, or rewritten, in any document without harm to the others", () => {
    fc.assert(
      fc.property(document, (body) => {
        const tasks = findTasks(body);
        for (const [at, item] of tasks.entries()) {
          const pinned = findTasks(writeUids(body, [{ item, uid: "t-11111" }]));
          expect(pinned).toEqual(tasks.with(at, { ...item, writtenUid: "t-11111" }));

          const edit = { uid: "t-11111", text: "New", priority: "low" as const };
          const rewritten = findTasks(rewriteTask(body, item, edit));
          expect(rewritten.map(({ text }) => text)).toEqual(
            tasks.map(({ text }) => text).with(at, "New !low"),
          );
        }
      }),
      SEEDED,
    );
  });

  test("reads the same in parts as in one piece", async () => {
    fc.assert(
      fc.property(document, document, (start, more) => {
        const whole = `${start}\n${more}`;
        expect(readExtended(start, whole)).toEqual(parseChecklist(whole.replace(/\n$/, "")));
      }),
      { ...SEEDED, numRuns: 1000 },
    );
    const long = fc.sample(document, SEEDED).join("\n-->?></script>\n").concat("\nEnd");
    await readInTurns(long);
    expect(readChecklist(long)).toEqual(parseChecklist(long));
  });

  test("is ticked by changing one byte, in any document and encoding", () => {
    const open = (bytes) => {
      const { text, format } = decodeText(bytes);
      return { bytes, format, note: parseNote(text) };
    };
    fc.assert(
      fc.property(document, fc.constantFrom(...Object.values(SAVED_AS)), (body, save) => {
        const file = open(save(`---\ntitle: The plan for this week\ntags: [x]\n---\n${body}`));
        const tasks = findTasks(file.note.body);
        for (const task of tasks) {
          const box = task.box === "done" ? "open" : "done";
          const bytes = setBox(file, task, box);
          expect(bytes.filter((byte, at) => byte !== file.bytes[at])).toHaveLength(1);
          expect(findTasks(open(bytes).note.body)).toEqual(
            tasks.map((other) => (other === task ? { ...task, box } : other)),
          );
          expect(withBox(file.note.body, task, box)).toBe(open(bytes).note.body);
        }
      }),
      SEEDED,
    );
  });
});
