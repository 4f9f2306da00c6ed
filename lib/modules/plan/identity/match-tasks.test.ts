import fc from "fast-check";
import { expect, test } from "vitest";
import { parseChecklist } from "../format/checklist";
import { matchTasks } from "./match-tasks";

/** Lines are parted by `|`. One that starts with `#` is a heading, and `>` marks a step. */
function read(lines: string) {
  const body = lines
    .split("|")
    .map((line) =>
      line.startsWith("#") ? line : line.replace(/^(>?)/, (step) => (step ? "  - [ ] " : "- [ ] ")),
    )
    .join("\n");
  return parseChecklist(body).items.map((item) => ({ slug: "tasks", item }));
}

/** For each task after the edit, its place before it, or `new`. */
function trace(before: string, after: string) {
  const known = read(before).map((task, at) => ({ ...task, uid: `t-0000${at}` }));
  return matchTasks(known, read(after))
    .map((uid) => uid?.replace("t-0000", "") ?? "new")
    .join(" ");
}

test.each([
  ["lines come above", "a|mine", "x|y|a|mine", "new new 0 1"],
  ["it moves under another heading", "# Todo|a|mine|# Doing", "# Todo|a|# Doing|mine", "0 1"],
  ["it has a twin", "a|same|b|same", "x|a|same|b|same", "new 0 1 2 3"],
  ["its twin is deleted", "a|same|b|same", "a|b|same", "0 2 3"],
  ["twins' sections swap", "# A|same|# B|same", "# B|same|# A|same", "1 0"],
  ["twins' headings are renamed", "# A|a|same|# B|b|same", "# C|a|same|# D|b|same", "0 1 2 3"],
  ["a twin goes and another comes", "# A|a|same|# B|same", "# A|a|# B|same|# C|same", "0 2 new"],
  ["twin steps' parents swap", "a|>test|b|>test", "b|>test|a|>test", "2 3 0 1"],
  [
    "a twin step's parent is reworded",
    "add login|>test|b|>test",
    "add login page|>test|b|>test",
    "0 1 2 3",
  ],
  ["words are added", "write docs", "x|write the API docs", "new 0"],
  ["marks are added as it moves", "docs|b|c", "b|c|Docs @zoe !high", "1 2 0"],
  ["it is reworded as it moves", "write the docs|b|c", "b|c|write the API docs", "1 2 0"],
  ["a slip is corrected", "write teh migraton", "write the migration", "0"],
  ["labels are renumbered", "T1 one|T2 two", "T1 zero|T2 one|T3 two", "new 0 1"],
  ["another task takes its line", "write docs", "write tests", "new"],
  ["a number changes", "fix bug 12", "fix bug 13", "new"],
  [
    "its words turn up elsewhere",
    "Add tests|b|c",
    "b|c|Add payment retry logic and tests @zoe",
    "1 2 new",
  ],
  ["its words turn up on its line", "Add tests", "Add payment retry logic and tests", "new"],
  ["it is split in two", "write docs", "write docs API|write docs CLI", "new new"],
  ["its line has a uid", "a <!-- t-00000 -->|b", "b|all new words <!-- t-00000 -->", "1 0"],
  ["its uid is deleted", "a <!-- t-00000 -->", "a", "0"],
  [
    "its line is copied above",
    "a <!-- t-00000 -->",
    "b <!-- t-00000 -->|a <!-- t-00000 -->",
    "new 0",
  ],
  ["its copy outlives it", "a <!-- t-00000 -->|b <!-- t-00000 -->", "b <!-- t-00000 -->", "1"],
  ["a line brings its uid", "a", "a|b <!-- t-00007 -->|c <!-- t-00007 -->", "0 7 new"],
])("a task is followed rightly when %s", (_name, before, after, expected) => {
  expect(trace(before, after)).toBe(expected);
});

test("no edit gives one uid to two tasks", () => {
  const lines = [
    "a b",
    "a b c",
    "d",
    ">d",
    "# A",
    "# B",
    "a b <!-- t-00000 -->",
    "e <!-- t-00001 -->",
  ];
  const plan = fc
    .array(fc.constantFrom(...lines), { minLength: 1, maxLength: 9 })
    .map((each) => each.join("|"));
  fc.assert(
    fc.property(plan, plan, (before, after) => {
      const given = trace(before, after)
        .split(" ")
        .filter((place) => place !== "new");
      expect(new Set(given).size).toBe(given.length);
    }),
    { seed: 9, numRuns: 500 },
  );
});
