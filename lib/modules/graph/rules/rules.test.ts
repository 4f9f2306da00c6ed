import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { GraphAssembler } from "../assembly/assemble-graph";
import { describeEdges } from "../graph";
import { readFacts } from "./read-facts";

function read(notes: Record<string, string>) {
  return Object.entries(notes).map(([ref, text]) => {
    const source = { type: "memory", ref } as const;
    return { ...source, facts: readFacts({ ...source, text, title: null, tags: [] }) };
  });
}

async function relationsIn(notes: Record<string, string>) {
  const { nodes, edges } = await new GraphAssembler().assemble(read(notes));
  const stated = edges.filter(
    ({ relation, to }) => relation !== "mentions" || to.startsWith("agent:"),
  );
  return describeEdges([...nodes.values()], stated);
}

async function conceptsIn(notes: Record<string, string>) {
  const { nodes } = await new GraphAssembler().assemble(read(notes));
  return [...nodes.values()].filter(({ kind }) => kind === "concept").map(({ label }) => label);
}

describe("citations", () => {
  const OLD = "decisions/0003-old-plan";
  const NEW = "decisions/0007-new-plan";

  it.each([
    ["See [it](0003-old-plan.md#why).", `${NEW} links to ${OLD}`],
    ["See [it][1].\n\n[1]: ../decisions/0003-old-plan.md", `${NEW} links to ${OLD}`],
    ["See https://example.com/docs/0003-old-plan.md now.", `${NEW} links to ${OLD}`],
    ["See [[0003-OLD-plan|the old one]].", `${NEW} links to ${OLD}`],
    ["See [[The old plan]].", `${NEW} links to ${OLD}`],
    ["See [[caching]].", `${NEW} links to caching`],
    ["As `decisions/0003-old-plan` says.", `${NEW} cites ${OLD}`],
    ["As in decisions/0003-old-plan.", `${NEW} cites ${OLD}`],
    ["As in ADR-3.", `${NEW} cites ${OLD}`],
    ["This in part supersedes [ADR 3](0003-old-plan.md).", `${NEW} supersedes ${OLD}`],
    ["**Superseded by** ADR #0003", `${OLD} supersedes ${NEW}`],
    ["## Replaces\n\n- [[0003-old-plan]]", `${NEW} supersedes ${OLD}`],
    ["Amended by [3](0003-old-plan.md)", `${OLD} amends ${NEW}`],
    ["Replace the slow disk in the way that ADR 3 did.", `${NEW} cites ${OLD}`],
    ["We replaced the disk as in ADR 3.", `${NEW} cites ${OLD}`],
    ["Ask @reviewer.", `${NEW} mentions @reviewer`],
    ["Fixed in https://github.com/shop/api/pull/48.", `${NEW} links to shop/api#48`],
  ])("reads %j", async (text, relation) => {
    expect(await relationsIn({ [OLD]: "# The old plan", [NEW]: text })).toEqual([relation]);
  });

  it.each([
    "```\n[it](0003-old-plan.md) @reviewer\n```",
    "<!-- [[0003-old-plan]] -->",
    "Mail ops@example.com, install @types/node and run `if [[ -f x ]]`.",
    "See [it](missing.md), ADR 99, and/or [this](%E0%A4%A.md).",
  ])("finds none in %j", async (text) => {
    expect(await relationsIn({ [OLD]: "# The old plan", [NEW]: text })).toEqual([]);
  });
});

describe("concepts", () => {
  const record = (title: string, body: string) =>
    `# ${title}\n\nReview board: the team\n\n## Status\n\nAccepted\n\n## Decision Drivers\n\n${body}`;

  it("are the names and noun phrases that recur, and not the template or the grammar", async () => {
    const concepts = await conceptsIn({
      a: record(
        "Front Door",
        "WARNING. We should put a load balancer before Redis, because it is a good idea.",
      ),
      b: record(
        "Health",
        "WARNING. The load balancers should probe AWS, because it is a good idea.",
      ),
      c: record("Cache", "We keep sessions in Redis, which runs on AWS next to a garden shed."),
    });
    expect(concepts.sort()).toEqual(["AWS", "Redis", "load balancer"]);
  });

  it("keep a long name whole", async () => {
    const concepts = await conceptsIn({
      a: "We host the shop on Amazon Web Services.",
      b: "The bill from Amazon Web Services went up.",
    });
    expect(concepts).toEqual(["Amazon Web Services"]);
  });

  it("are only the marked names in a language that the tagger does not know", async () => {
    const text = "Wir haben uns entschieden, dass wir künftig nicht mehr SQLite verwenden werden.";
    expect(await conceptsIn({ a: text, b: text })).toEqual(["SQLite"]);
  });
});

it("reads a note the same whatever was read before it", () => {
  const note = { a: "We rely on Zorblax's parser." };
  const first = read(note);
  read({ b: "A Zorblax's-style parser, (Zorblax's) and Zorblax's; too." });
  expect(read(note)).toEqual(first);
});

it("gives any notes the same graph in any order, with no edge left dangling or uncited", async () => {
  const words = ["[[a]]", "[x](b.md)", "@ops", "SQLite", "load balancer", "supersedes", "ADR 1"];
  const noise = [
    "constructor",
    "__proto__",
    "数据库",
    "🍄",
    "# ",
    "\n\n",
    "|",
    "`",
    "[[",
    "-",
    ".",
  ];
  const text = fc
    .array(fc.constantFrom(...words, ...noise), { maxLength: 20 })
    .map((all) => all.join(" "));
  await fc.assert(
    fc.asyncProperty(fc.record({ a: text, b: text, "1-c": text }), async (notes) => {
      const graph = await new GraphAssembler().assemble(read(notes));
      const again = await new GraphAssembler().assemble(read(notes).reverse());
      expect([[...again.nodes], again.edges]).toEqual([[...graph.nodes], graph.edges]);
      for (const { from, to, sources } of graph.edges) {
        expect([graph.nodes.has(from), graph.nodes.has(to), sources.length > 0]).not.toContain(
          false,
        );
      }
    }),
    { seed: 9, numRuns: 100 },
  );
});
