import { expect, test } from "vitest";
import { findPrivateAnswer } from "./private-answers";

const brief = {
  max_minutes: 180,
  note: "My knee is still sore from the operation in May, so no stairs.",
  like: ["Find a place", "baking bread"],
  avoid: ["heavy lifting"],
  slots: ["Friday evening", "Sunday noon"],
};
const shown = ["Find a place", "Buy 3 cakes", "Sunday noon"];
const check = (text: string, asked: string[] = [], answers = brief) =>
  findPrivateAnswer(text, answers, { shown, asked });

test.each([
  "I can give 3.",
  "THREE, at most",
  "No more than 180 minutes",
  "3h is my limit",
  "about 3.0 hours",
  "a hundred and eighty minutes",
  "I can only do 3 hours",
  "３ hours",
])("a limit of three hours is caught in: %s", (text) => {
  expect(check(text)).toBe("the most time you can give");
});

test.each(["an hour and a half", "1.5 hours", "ninety", "1h30", "one and a half hours"])(
  "a limit of 90 minutes is caught in: %s",
  (text) => expect(check(text, [], { ...brief, max_minutes: 90 })).toBeDefined(),
);

test.each([
  "13 guests are coming",
  "It takes 3 minutes",
  "Use version 1.3.2, or 3.5",
  "twenty-three chairs",
  "I will buy 3 cakes",
  "I can FIND a place!",
  "Sunday noon suits everyone",
  "It is still in May",
])("this gives nothing away: %s", (text) => expect(check(text)).toBeUndefined());

test("a stretch of the note, a wish and an unshared slot are caught through case and punctuation", () => {
  expect(check("Her KNEE, is still... sore from it")).toBe("part of your note");
  expect(check("No heavy-lifting please")).toBe("something that you would rather avoid");
  expect(check("I love Baking Bread")).toBe("something that you would like to do");
  expect(check("friday evening?")).toMatch(/^a time/);
});

test("what the person asked to say is freed, and nothing else", () => {
  expect(check("I have three hours", ["Tell them I have 3 hours"])).toBeUndefined();
  expect(check("I have 3 hours", ["Tell them we are 13"])).toBeDefined();
  expect(check("No heavy lifting", ["I have 3 hours"])).toBeDefined();
});

test("the word one is an hour only with its unit", () => {
  const anHour = { ...brief, max_minutes: 60 };

  expect(check("I like this one", [], anHour)).toBeUndefined();
  expect(check("I have one hour", [], anHour)).toBeDefined();
});
