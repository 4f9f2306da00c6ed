import fc from "fast-check";
import { expect, it } from "vitest";
import { printable } from "./print";

const texts = fc.string({ unit: "binary-ascii" }).map((text) => `${text}\x9b\u202E\\`);

it("leaves no control character but tab and line feed, and JSON its meaning", () => {
  const property = fc.property(texts, (text) => {
    expect(printable(text)).not.toMatch(/[^\P{Cc}\t\n]|\u202E/u);
    expect(JSON.parse(printable(JSON.stringify(text)))).toBe(text);
  });
  fc.assert(property, { seed: 1 });
});
