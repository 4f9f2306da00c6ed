import { expect, test } from "vitest";
import { withoutMarks } from "./one-line";

test.each([
  ["## Status\n\nSuperseded by [DNS](0015-dns.md)", "Status Superseded by DNS"],
  ["- [x] **Ship** it\n```sh\nmake\n```", "Ship it make"],
  [
    "Match src/**/*.ts, 2 ** 8, a[0] and issue # 4",
    "Match src/**/*.ts, 2 ** 8, a[0] and issue # 4",
  ],
])("%j reads as %j", (markdown, plain) => {
  expect(withoutMarks(markdown)).toBe(plain);
});
