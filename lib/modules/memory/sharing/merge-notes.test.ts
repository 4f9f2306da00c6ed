import { expect, test } from "vitest";
import { mergeNotes } from "./merge-notes";

const note = (yaml, body) => `---\n${yaml}\n---\n${body}\n`;
const clash = (ours, theirs) => `<<<<<<< room\n${ours}\n=======\n${theirs}\n>>>>>>> imported`;

test.each([
  [
    "tasks that both added",
    "- [ ] a\n",
    "- [x] a\n- [ ] b\n",
    "- [ ] a\n- [ ] c\n",
    "- [x] a\n- [ ] b\n- [ ] c\n",
  ],
  ["one word", "Use A.\n", "Use B.\n", "Use C.\n", `${clash("Use B.", "Use C.")}\n`],
  [
    "texts with no past in common",
    undefined,
    "# T\nOne\n",
    "# T\nTwo\n",
    `# T\n${clash("One", "Two")}\n`,
  ],
  [
    "fields and tags",
    note("tags: [a, b]\nowner: x\nold: 1", "Body"),
    note("tags: [a, b, c]\nowner: x\nold: 1", "Body"),
    note("tags: [b, d]\nowner: z\nnew: 2", "Body"),
    note("tags:\n  - b\n  - c\n  - d\nowner: z\nnew: 2", "Body"),
  ],
  [
    "one field",
    undefined,
    note("created_by: a\ntitle: One", "Body"),
    note("created_by: b\ntitle: Two", "Body"),
    note("created_by: a\ntitle: One", `Body\n\n${clash("title: One", "title: Two")}`),
  ],
])("a merge of %s loses neither side", (_name, base, ours, theirs, merged) => {
  expect(mergeNotes(base, ours, theirs)).toBe(merged);
});
