import fc from "fast-check";
import { expect, it } from "vitest";
import { findTasks } from "@/lib/modules/plan";
import { compilePlan, finishedIssues } from "./compile-plan";
import type { Agreement } from "./decision-lines";

function agreed(shortId: string, offer: Record<string, string>, supersedes: string[] = []) {
  const choices = Object.entries(offer);
  return {
    topic: "Release",
    shortId,
    choices,
    seats: ["reviewer"],
    supersedes,
  } satisfies Agreement;
}

const withoutUids = (body: string) => body.replace(/ <!-- t-\w+ -->/g, "");

const FIRST = agreed("aaaa1111", { budget: "high", day: "friday", review: "Reviewer" });

it("writes one task for each issue, with an owner where the option is a seat", () => {
  expect(withoutUids(compilePlan("", FIRST))).toBe(`# Tasks

## Release

- [ ] budget: high (decision aaaa1111)
- [ ] day: friday (decision aaaa1111)
- [ ] review: @reviewer (decision aaaa1111)
`);
});

it("replaces only open tasks of the same topic and issue, where they stand", () => {
  const before = `Some prose.

- [x] budget: high (decision aaaa1111)
- [ ] day: friday (decision aaaa1111)
  A note on it.
- [ ] review: @reviewer (decision aaaa1111)
- [ ] day: by hand
- [ ] day: sunday (decision cccc3333)

\`\`\`
- [ ] day: friday (decision aaaa1111)
\`\`\`
`;
  const second = agreed("bbbb2222", { budget: "low", Day: "monday", review: "reviewer" }, [
    "aaaa1111",
  ]);
  const kept = before.replace("day: friday (decision aaaa1111)", "Day: monday (decision bbbb2222)");
  expect(withoutUids(compilePlan(before, second))).toBe(
    `${kept}\n## Release\n\n- [ ] budget: low (decision bbbb2222)\n`,
  );
});

it.each([
  ["day: friday (decision aaaa1111) @bob !high", "day: monday (decision bbbb2222) @bob !high"],
  ["day: friday @bob (decision aaaa1111)", "day: monday (decision bbbb2222) @bob"],
])("keeps the uid of %j and what was added to it", (line, replaced) => {
  const withLine = (text: string) => `- [ ] ${text} <!-- t-9x7m2 -->\n  Ask ops.\n  - [x] Book\n`;
  const agreeOn = (day: string) => agreed("bbbb2222", { day }, ["aaaa1111"]);

  expect(compilePlan(withLine(line), agreeOn("monday"))).toBe(withLine(replaced));
  expect(compilePlan(withLine(line), agreeOn("friday"))).toBe(withLine(line));
});

it("does not ask again for finished work that is agreed again", () => {
  const done = compilePlan("", FIRST).replaceAll("[ ]", "[x]");
  expect(compilePlan(done, agreed("bbbb2222", { day: "Friday" }, ["aaaa1111"]))).toBe(done);
});

it("leaves one open task where two earlier ones were open", () => {
  const before = "- [ ] day: friday (decision aaaa1111)\n- [ ] day: monday (decision bbbb2222)\n";
  const third = agreed("cccc3333", { day: "sunday" }, ["aaaa1111", "bbbb2222"]);
  expect(withoutUids(compilePlan(before, third))).toBe("- [ ] day: sunday (decision cccc3333)\n");
});

it("adds exactly one task an issue to any file, keeps its own, and changes nothing a second time", () => {
  const line = fc.constantFrom("- [ ] mine", "- [x] done", "prose", "", "```", "<!--", "# Top");
  const unit = fc.constantFrom("a", ": ", "- [x] ", "```", "<!--", "$&", "(decision bbbb2222)");
  const name = fc.string({ unit, minLength: 1, maxLength: 4 }).map((text) => text.trim());
  fc.assert(
    fc.property(fc.array(line), name, name, (lines, issue, option) => {
      const before = lines.map((text) => `${text}\n`).join("");
      const agreement = agreed("aaaa1111", { [issue]: option, day: "friday" });
      const after = compilePlan(before, agreement);
      expect(after).toContain(before.trimEnd());
      expect(findTasks(after)).toHaveLength(findTasks(before).length + 2);
      expect(compilePlan(after, agreement)).toBe(after);
    }),
    { seed: 5, numRuns: 300 },
  );
});

/** Each task is `[issue, text, …after]`, on the option that `agreement` chose. */
function withWork(agreement: Agreement, tasks: string[][], terms?: string): Agreement {
  const on = (issue: string) => ({ issue, option: new Map(agreement.choices).get(issue)! });
  const attachments = {
    tasks: tasks.map(([issue, text, ...after]) => ({ ...on(issue), text, after })),
    descriptions: terms ? [{ ...on("db"), text: terms }] : [],
    noWork: [],
  };
  return { ...agreement, attachments };
}

const boxesOf = (body: string) => findTasks(body).map(({ box, title }) => `${box} ${title}`);

const POSTGRES = withWork(agreed("aaaa1111", { db: "postgres" }), [
  ["db", "db: write the schema"],
  ["db", "Load it", "db: write the schema"],
]);

it("drops the open work of an option that is overruled, and keeps what is done", () => {
  const started = compilePlan("", POSTGRES).replace("[ ] db: write", "[x] db: write");
  const sqlite = agreed("bbbb2222", { db: "sqlite" }, ["aaaa1111"]);

  expect(boxesOf(compilePlan(started, withWork(sqlite, [["db", "Load it"]])))).toEqual([
    "open db: sqlite",
    "open Load it",
    "done db: write the schema",
    "dropped Load it",
  ]);
  expect(findTasks(compilePlan(started, sqlite))[0]).toMatchObject({
    isMilestone: false,
    after: [],
  });
});

it("adds only the new tasks of an option that is agreed again, also once its line is ticked", () => {
  const again = withWork(agreed("bbbb2222", { db: "postgres" }, ["aaaa1111"]), [
    ["db", "Load it"],
    ["db", "Tune it", "Load it"],
  ]);
  const open = compilePlan("", POSTGRES);
  const [line, tune, , load] = findTasks(compilePlan(open, again));

  expect([line.after.length, tune.title, tune.after]).toEqual([3, "Tune it", [load.writtenUid]]);
  expect(
    boxesOf(compilePlan(open.replaceAll("[ ]", "[x]"), again)).filter((box) => /^open/.test(box)),
  ).toEqual(["open db: postgres", "open Tune it"]);
});

it("replaces a line's terms with its option, and leaves what people wrote there", () => {
  const first = compilePlan("", withWork(agreed("aaaa1111", { db: "postgres" }), [], "Version 17"));
  const sqlite = withWork(agreed("bbbb2222", { db: "sqlite" }, ["aaaa1111"]), [], "One\nfile");

  expect(findTasks(compilePlan(`${first}  Ask ops.\n`, sqlite))).toMatchObject([
    { title: "db: sqlite", details: "Agreed: One file\nAsk ops." },
  ]);
});

it("after any run of agreements, the open line waits on all open work, and a repeat changes nothing", () => {
  const texts = fc.subarray(["Migrate", "db: seed", "Fix `a|b` [x]", "Tell @ops about it"]);
  const turn = fc.record({ db: fc.constantFrom("pg", "lite"), texts, finishes: fc.boolean() });
  fc.assert(
    fc.property(fc.array(turn, { maxLength: 5 }), (turns) => {
      const ids = turns.map((_, index) => `aaaa000${index}`);
      let body = "";
      for (const [index, { db, texts, finishes }] of turns.entries()) {
        const tasks = texts.map((text) => ["db", text]);
        const agreement = withWork(agreed(ids[index], { db }, ids.slice(0, index)), tasks, "Terms");
        body = compilePlan(body, agreement);
        expect(compilePlan(body, agreement)).toBe(body);

        const open = findTasks(body).filter(({ box }) => box === "open");
        const [line, ...twins] = open.filter(({ title }) => /^db: (pg|lite)/.test(title));
        expect([twins, line?.title ?? `db: ${db}`]).toEqual([[], `db: ${db}`]);
        for (const task of open.filter((each) => each !== line)) {
          expect(line.after).toContain(task.writtenUid);
        }
        if (finishes) body = body.replaceAll("- [ ]", "- [x]");
      }
    }),
    { seed: 5, numRuns: 200 },
  );
});

it("takes an issue for finished by the tasks of the given agreements alone", () => {
  const body = [
    "- [x] tests: @reviewer (decision aaaa1111)",
    "- [ ] docs: @reviewer (decision aaaa1111)",
    "- [x] docs: @reviewer (decision bbbb2222)",
  ].join("\n");

  expect(finishedIssues(body, ["tests", "docs"], ["aaaa1111"])).toEqual(["tests"]);
  expect(finishedIssues(body, ["tests", "docs"], ["bbbb2222"])).toEqual(["docs"]);
});
