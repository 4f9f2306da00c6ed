import fc from "fast-check";
import { expect, it } from "vitest";
import { optionLists, pairs, scoreLists } from "./flags";

const names = fc.oneof(
  fc.stringMatching(/^[a-z0-9][a-z0-9 ,:=.-]{0,8}[a-z0-9]$/),
  fc.constantFrom("constructor", "toString", "007"),
);
const issues = names.filter((name) => !name.includes("="));
const escape = (option: string) => option.replaceAll(",", "\\,");

it("reads back any issue and options, whatever punctuation they hold", () => {
  const property = fc.property(issues, names, names, (issue, first, second) => {
    expect(pairs(`${issue}=${first}`)).toEqual({ [issue]: first });
    expect(optionLists(`${issue}=${escape(first)}, ${escape(second)}`)).toEqual({
      [issue]: [first, second],
    });
    expect(scoreLists(`${issue}=${escape(first)}:-1.5`)).toEqual({ [issue]: { [first]: -1.5 } });
  });
  fc.assert(property, { seed: 1 });
});

it("refuses an issue that is given twice, and points that are not a number", () => {
  expect(() => pairs("db=sqlite", pairs("db=postgres"))).toThrow(/twice/);
  expect(() => scoreLists("db=sqlite:high")).toThrow(/number/);
});
