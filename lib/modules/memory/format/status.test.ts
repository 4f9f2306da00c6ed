import { expect, test } from "vitest";
import { finderOf, findLinks, namesOf, resolveLink } from "./links";
import { parseNote } from "./note";

const front = (yaml) => `---\n${yaml}\n---\nBody`;
const status = (text) => `# 4. DNS\n\n## Status\n\n${text}\n\n## Context\n\nWords.`;

test.each([
  [front("status: superseded"), ""],
  [front('Status: "Superseded by ADR-0123"'), "ADR-0123"],
  [front("status: superseded by [ADR-5](0005-new.md)"), "0005-new.md"],
  [front("status: deprecated, replaced by decisions/new"), "decisions/new"],
  [front("superseded-by: [[New plan]]"), "New plan"],
  [front("status: superseded\nsuperseded_by: decisions/v1.2 plan"), "decisions/v1.2 plan"],
  ['+++\nstatus = "superseded"\n+++\nBody', ""],
  [status("Superseded by [DNS, again](0015-dns%20again.md#why)"), "0015-dns again.md"],
  [status("Accepted\n\nSuperceded by [2. Two](0002-two.md)"), "0002-two.md"],
  [status("~~Accepted~~ **Superseded** (see [[Two]])"), "Two"],
  [status("Superseded on 2024-05-03 by ADR 7."), "ADR 7"],
  ["# X\n\n* Status: superseded by [ADR-9](0009-x.md)\n* Date: 2020", "0009-x.md"],
  ["# X\n\n| Status | Superseded |\n|---|---|", ""],
  ["> ⚠️ **Superseded by** `decisions/new`.\n\nWe use SQLite.", "decisions/new"],
  ["We use SQLite.\n\n## Later\n\nThis decision has been superseded by [[db]].", "db"],
  ["# X\n\n## Links\n\n* Superseded by [y](https://example.org/adr/0002-y.md)", "0002-y"],
])("%j is superseded by %j", (text, successor) => {
  expect(parseNote(text).replacedBy).toBe(successor);
});

test.each([
  front("status: accepted\nsuperseded_by:"),
  front("status: not superseded"),
  front('status: "{proposed | accepted | superseded by ADR-0123}"'),
  status("Partly superseded\n\nSuperseded in part by [x](x.md)"),
  status("Accepted\n\nSuperseded by: N/A"),
  "# X\n\n**These ranges have been superseded by [33](0033.md).**",
  "The old ranges were\nsuperseded by new ones.",
  "Write:\n\n```\nStatus: superseded\n```",
  "# Log\n\n## One\n\nStatus: superseded\n\n## Two\n\nStatus: accepted",
  "# X\n\n## Options\n\n- Superseded by better hardware",
])("%j still holds", (text) => {
  expect(parseNote(text).replacedBy).toBeUndefined();
});

test.each([
  [front("supersedes: [a/b, '[[C]]']"), ["a/b", "C"]],
  [status("Accepted\n\nSupercedes [1. One](0001-one.md)"), ["0001-one.md"]],
  [status("Accepted; supersedes ADR-1 and ADR-2"), ["ADR-1", "ADR-2"]],
  [status("Proposed\n\nSupersedes [1](0001.md)"), []],
  ["This ADR in part supersedes [3](0003.md).", []],
])("%j supersedes %j", (text, names) => {
  expect(parseNote(text).replaces).toEqual(names);
});

test("links are found in every style, and not in code or on the web", () => {
  const text = [
    "[[A b#h|label]] ![[c]] | [[d\\|e]] | [f](../f%20g.md#h 'title') [i](<i j.md>) [k](k(1).md)",
    '[l]({{< relref "l.md" >}}) `[[code]]` [web](https://example.org/a.md) [top](#top)',
    "[m]: m.md\n[^1]: note\n~~~\n[[fenced]]\n~~~",
  ].join("\n");
  const targets = ["A b", "c", "d", "../f g.md", "i j.md", "k(1).md", "l.md", "m.md"];
  expect(findLinks(text).map(({ target }) => target)).toEqual(targets);
});

test.each([
  ["db", "work/db"],
  ["../decisions/DB.md", "decisions/db"],
  ["/decisions/db", "decisions/db"],
  ["the store", "decisions/db"],
  ["ADR-7", "adr/0007-queue"],
  ["posts/launch/", "posts/launch/index"],
  ["queue/db", undefined],
  ["7 dwarfs", undefined],
])("from work/x, the link %j leads to %j", (target, key) => {
  const notes = ["decisions/db", "work/db", "adr/0007-queue", "posts/launch/index"].map((key) => ({
    key,
    names: namesOf(key, undefined, key === "decisions/db" ? ["The Store"] : []),
  }));
  expect(resolveLink(target, "work/x", finderOf(notes))).toBe(key);
});
