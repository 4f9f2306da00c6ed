import fc from "fast-check";
import { expect, it } from "vitest";
import { hookEntries } from "./json-settings";
import { markdownBlock, tomlBlock } from "./marked-block";

it("adds a block once, and takes it out leaving any text as it was", () => {
  const block = markdownBlock("AGENTS.md", "Costs $& and $1.");
  const texts = fc.string({ unit: fc.constantFrom("\n", " ", "# Rules", "<!-- note -->") });
  const property = fc.property(texts, (text) => {
    const added = block.add(text);
    expect(added).toContain("\nCosts $& and $1.\n");
    expect(block.add(added)).toBe(added);
    expect(block.remove(added)).toBe(text);
  });
  fc.assert(property, { seed: 1 });
});

it("keeps what was written after the block, on a line of its own", () => {
  const block = markdownBlock("AGENTS.md", "Ours");
  expect(block.remove(`${block.add("Before")}After\n`)).toBe("Before\nAfter\n");
});

it("refuses a TOML file that defines the server itself", () => {
  const block = tomlBlock("config.toml", { mcp_servers: { mycelium: { command: "ours" } } });
  expect(() => block.add('[mcp_servers.mycelium]\ncommand = "theirs"\n')).toThrow(/already/);
});

it("replaces the hook of a checkout that has moved, and keeps a command put beside it", () => {
  const [old, own] = [{ command: "node '/old place/mycelium.mjs' hook" }, { command: "lint" }];
  const current = { hooks: [{ command: "mycelium hook" }] };
  const text = JSON.stringify({ hooks: { PreToolUse: [{ hooks: [old, own] }] } });

  const added = hookEntries("hooks.json", { PreToolUse: current }).add(text);
  expect(JSON.parse(added).hooks.PreToolUse).toEqual([{ hooks: [own] }, current]);
});
