import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseNote } from "@/lib/modules/memory";
import { SAVED_AS } from "@/lib/modules/memory/testing/room-files";
import { decodeText } from "@/lib/platform/text/encoding";
import { appendTask, findTasks, setBox } from "./checklist";
import { traceTasks } from "./follow-claims";
import { isOpenTo } from "./mentions";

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
    ["Prose\n- [ ] straight after", ["2 straight after"]],
    ["```\n- [ ] no\n```\n<!--\n- [ ] no\n-->\n- [ ] yes", ["7 yes"]],
  ])("is found in %j", (body, expected) => {
    expect(
      findTasks(body).map(({ line, done, text }) => `${line}${done ? " ✓" : ""} ${text}`),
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

  test("of any text is added to any document as exactly one more", () => {
    const text = fc.oneof(document, fc.string({ unit: "binary" }));
    fc.assert(
      fc.property(document, text, (before, added) => {
        const { body, line } = appendTask(before, added);
        const tasks = findTasks(body);
        const summary = ({ text, done }) => ({ text, done });

        expect(tasks.find((task) => task.line === line)).toMatchObject({ done: false });
        expect(tasks.filter((task) => task.line !== line).map(summary)).toEqual(
          findTasks(before).map(summary),
        );
        expect(body).toContain(before);
      }),
      SEEDED,
    );
  });

  test("is ticked by changing one byte, in any document and encoding", () => {
    const open = (bytes) => {
      const { text, format } = decodeText(bytes);
      return { bytes, format, note: parseNote(text) };
    };
    fc.assert(
      fc.property(document, fc.constantFrom(...Object.values(SAVED_AS)), (body, save) => {
        const file = open(save(`---\ntags: [x]\n---\n${body}`));
        const tasks = findTasks(file.note.body);
        for (const task of tasks) {
          const bytes = setBox(file, task.line, !task.done);
          expect(bytes.filter((byte, at) => byte !== file.bytes[at])).toHaveLength(1);
          expect(findTasks(open(bytes).note.body)).toEqual(
            tasks.map((other) => (other === task ? { ...task, done: !task.done } : other)),
          );
        }
      }),
      SEEDED,
    );
  });
});

test.each([
  ["write the docs", true],
  ["@Planner: write the docs", true],
  ["pair (@reviewer, @planner).", true],
  ["@reviewer/@planner pair", true],
  ["@reviewer write the docs", false],
  ["@planner-2 write the docs", false],
  ["mail ops@example.com", true],
  ["upgrade @types/node and drop `@ts-ignore`", true],
])("%j is open to the planner: %s", (text, expected) => {
  expect(isOpenTo(text, "planner")).toBe(expected);
});

test.each([
  ["lines are added above", ["a", "mine"], 2, ["x", "y", "a", "mine"], 4],
  ["it is moved", ["a", "b", "mine"], 3, ["mine", "a", "b"], 1],
  ["it has a twin", ["a", "same", "b", "same"], 4, ["x", "a", "same", "b", "same"], 5],
  ["its twin is deleted", ["a", "same", "b", "same"], 4, ["a", "b", "same"], 3],
  [
    "it is deleted and its twin stays",
    ["a", "same", "b", "same"],
    2,
    ["a", "b", "same"],
    undefined,
  ],
  ["words are added to it", ["write docs"], 1, ["x", "write the API docs"], 2],
  ["another task takes its line", ["write docs"], 1, ["write tests"], undefined],
])("a task is traced rightly when %s", (_name, before, line, after, expected) => {
  const body = (texts) => texts.map((text) => `- [ ] ${text}`).join("\n");
  const known = { slug: "tasks", line, text: before[line - 1] };
  const traced = traceTasks([known], [{ slug: "tasks", before: body(before), after: body(after) }]);
  expect(traced.get(known)?.line).toBe(expected);
});
