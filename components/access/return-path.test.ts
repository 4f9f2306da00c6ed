import { expect, test } from "vitest";
import { loginHref, returnAddress } from "./return-path";

const HALL = "http://hall.test:8000";

test("signing in leads back to the page, with its query and fragment", () => {
  const page = "/rooms/caf%C3%A9/memory?q=a%26b#top";

  expect(returnAddress(HALL + loginHref(page))).toBe(HALL + page);
});

test.each([
  "https://other.test/",
  "//other.test",
  "/\\other.test",
  "javascript:alert(1)",
  `blob:${HALL}/id`,
  "http://[",
  "/login",
])("a link that asks to return to %s leads to the Hall", (next) => {
  expect(returnAddress(HALL + loginHref(next))).toBe(`${HALL}/`);
});
