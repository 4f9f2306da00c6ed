import fc from "fast-check";
import { expect, it } from "vitest";
import { json } from "./json";
import { toml } from "./toml";

const gap = fc.constantFrom("", " ", "\n", "\n  ", "\n\t", " // a, b\n", " /* }, */ ");
const value = fc.constantFrom("1", '"// text"', "[1, 2]", '{"x": null}');

const objectText = fc
  .tuple(fc.array(fc.tuple(gap, value, gap), { minLength: 1, maxLength: 3 }), fc.boolean(), gap)
  .map(([fields, hasTrailingComma, last]) => {
    const members = fields.map(([before, one, after], at) => `${before}"k${at}": ${one}${after}`);
    return `{${members.join(",")}${hasTrailingComma ? `,${last}` : ""}}`;
  });

it("adds to JSON of any layout, and takes away just what it added", () => {
  const paths = fc.constantFrom(["ours"], ["inner", "ours"], ["new", "list", 0]);
  const property = fc.property(gap, objectText, paths, (before, inner, at) => {
    const text = `${before}{${before}"inner": ${inner}}\n`;
    const added = json.set(text, at, { command: ["a", "b"] });

    expect(at.reduce((outer, key) => outer[key], json.parse(added))).toEqual({
      command: ["a", "b"],
    });
    expect(json.parse(added)).toMatchObject(json.parse(text));
    expect(json.unset(added, at)).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

it("takes any field out of JSON, and leaves the other fields and their comments", () => {
  const property = fc.property(objectText, fc.nat(2), (inner, at) => {
    const text = `{"own": 1, "inner": ${inner}}`;
    const { [`k${at}`]: gone, ...rest } = json.parse(text).inner;
    const left = json.unset(text, ["inner", `k${at}`]);

    expect(json.parse(left).inner ?? {}).toEqual(rest);
    expect(left.split(/\/\/ a|\/\*/)).toHaveLength(text.split(/\/\/ a|\/\*/).length);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

it("adds a table to any TOML, and takes away just what it added", () => {
  const statements = [
    "# [mcp_servers.mycelium]\n",
    'note = """\n[mcp_servers.mycelium]\n# mycelium:end\n"""\n',
    "list = [\n  [1],\n]\n",
    "\n",
    '"a = b" = 9007199254740993 # large\n',
    "[mcp_servers.other]\n",
    "[[many]]\n",
  ];
  const at = ["mcp_servers", "mycelium"];
  const property = fc.property(fc.shuffledSubarray(statements), fc.boolean(), (lines, isCut) => {
    const text = isCut ? lines.join("").replace(/\n$/, "") : lines.join("");
    const added = toml.set(toml.set(text, at, { args: ["a"] }), [...at, "env", "A"], "C:\\x");

    expect(toml.parse(added).mcp_servers.mycelium).toEqual({ args: ["a"], env: { A: "C:\\x" } });
    expect(toml.unset(added, at)).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});
