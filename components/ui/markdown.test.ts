import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { Markdown } from "./markdown";
import { isTooHardToParse } from "./markdown-limits";

const render = (text: string, look = {}) =>
  renderToStaticMarkup(createElement(Markdown, { text, ...look }));
const escaped = (text: string) => renderToStaticMarkup(text);

test.each([
  "Fix __init__.py and __main__",
  "rm src/*.tmp and lib/*.bak",
  "2*3*4 and 2**3**4",
  "> 5 retries",
  "# of users",
  "- 5 degrees",
  "1986. A good year",
  String.raw`\\server\share\*.log matches a\.b`,
  "handlers[name](event) takes ~5 to 10~ ms",
  "[todo]: later",
  "&amp; <b> <!-- not hidden -->",
  "---",
])("%j is shown as typed, in a task and in a message", (text) => {
  expect(render(text, { isInline: true })).toContain(`>${escaped(text)}<`);
  expect(render(text, { isTyped: true })).toContain(`>${escaped(text)}<`);
});

test("markdown that is plainly meant still shows as such", () => {
  const html = render("**Done**, see `a*b*c` and [it](https://a.example):\n- one\n- two", {
    isTyped: true,
  });
  expect(html).toMatch(/<strong>Done<.*<code>a\*b\*c<.*href="https:\/\/a.example"[^]*<li>two</);
});

test.each([
  `${"- ".repeat(5000)}x`,
  `${"> 1. ".repeat(5000)}x`,
  Array.from({ length: 150 }, (_, depth) => `${"  ".repeat(depth)}- a`).join("\n"),
  `${"![".repeat(3000)}a${"](b)".repeat(3000)}`,
  "*a ".repeat(3000) + "b* ".repeat(3000),
])("what would hold the page still is shown as plain text (%#)", (text) => {
  expect(render(text)).toContain(`>${escaped(text)}<`);
});

test("a long ordinary note is parsed", () => {
  const list = "- [ ] **Ship** `a_b` [it](x)\n".repeat(1500);
  const code = `\`\`\`\n${"a[0] *= b[1]\n".repeat(1000)}\`\`\`\n`;
  expect(isTooHardToParse(`${"-".repeat(80)}\n\n${list}\n${code}`)).toBe(false);
});
