import fc from "fast-check";
import { expect, it } from "vitest";
import { findTasks } from "@/lib/modules/plan";
import { type Agreement, compilePlan, finishedIssues } from "./compile-plan";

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

it("takes an issue for finished by the tasks of the given agreements alone", () => {
  const body = [
    "- [x] tests: @reviewer (decision aaaa1111)",
    "- [ ] docs: @reviewer (decision aaaa1111)",
    "- [x] docs: @reviewer (decision bbbb2222)",
  ].join("\n");

  expect(finishedIssues(body, ["tests", "docs"], ["aaaa1111"])).toEqual(["tests"]);
  expect(finishedIssues(body, ["tests", "docs"], ["bbbb2222"])).toEqual(["docs"]);
});
