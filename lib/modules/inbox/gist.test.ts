import { expect, test } from "vitest";
import { gistOf } from "./gather-sections";

test("a decision's gist leads with what was chosen", () => {
  const record = [
    "# Storage",
    "Agreed in [round 2](../log/a.md).",
    "## What was agreed",
    "| Issue | Chosen | Turned down |\n| --- | --- | --- |\n| db | **postgres** | sqlite |\n| cache | **none** | |",
    "- **api** accepted",
  ].join("\n\n");

  expect(gistOf(record)).toBe("db: postgres; cache: none; Agreed in round 2.");
});

test("plain prose stays as it is", () => {
  expect(gistOf("Use a | b [sic],\nnot c.")).toBe("Use a | b [sic], not c.");
});
