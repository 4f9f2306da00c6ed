import { expect, it } from "vitest";
import { compilePlan, hasSteps } from "../records/compile-plan";

const withSteps = (...texts: string[]) => ({
  topic: "launch",
  shortId: "aaaa1111",
  choices: [["day", "friday"] as const],
  seats: [],
  supersedes: [],
  steps: texts.map((text) => ({ issue: "day", text })),
});

it("keeps a first attempt's tasks when a second gets another answer from the model, or none", () => {
  const first = compilePlan("", withSteps("Book the venue", "Tell the press"));
  expect(compilePlan(first, withSteps("Hire a hall"))).toBe(first);
  expect(compilePlan(first, withSteps())).toBe(first);
  expect(hasSteps(first, withSteps())).toBe(true);
});
