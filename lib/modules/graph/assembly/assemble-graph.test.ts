import fc from "fast-check";
import { expect, it } from "vitest";
import type { ReadSource } from "../facts";
import { conceptId } from "../node-ids";
import { GraphAssembler } from "./assemble-graph";

const REFS = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"];

const label = fc.constantFrom("cache", "caches", "Redis", "redis", "load balancer", "balancer");
const ref = fc.constantFrom(...REFS);

const phrase = fc
  .record({
    label,
    count: fc.integer({ min: 1, max: 5 }),
    asName: fc.nat(1),
    isInTitle: fc.boolean(),
  })
  .map((one) => ({ ...one, id: conceptId(one.label) }));

const target = fc.oneof(
  label.map((name) => ({ kind: "concept", name })),
  ref.map((name) => ({ kind: "message", name })),
  fc.tuple(ref, label).map(([key, orConcept]) => ({ kind: "memory", keys: [key], orConcept })),
);

const facts = fc.record({
  label,
  phrases: fc.uniqueArray(phrase, { selector: ({ id }) => id }),
  statements: fc.array(fc.record({ relation: fc.constantFrom("cites", "chose"), to: target }), {
    maxLength: 2,
  }),
});

/** A source that comes or changes, or without facts one that goes. */
const change = fc.record({
  type: fc.constantFrom("memory", "message"),
  ref,
  facts: fc.option(facts, { nil: undefined, freq: 4 }),
});

it("gives after any changes the graph that it would give from nothing", async () => {
  const property = fc.asyncProperty(
    fc.array(change, { minLength: 25, maxLength: 40 }),
    async (changes) => {
      const assembler = new GraphAssembler();
      const sources = new Map<string, ReadSource>();

      for (const source of changes) {
        if (source.facts) sources.set(source.type + source.ref, source as ReadSource);
        else sources.delete(source.type + source.ref);

        const graphs = [
          await assembler.assemble([...sources.values()]),
          await new GraphAssembler().assemble([...sources.values()].reverse()),
        ];
        const [kept, fresh] = graphs.map(({ nodes, edgesAt }) =>
          JSON.stringify([...nodes, ...edgesAt]),
        );
        expect(kept).toBe(fresh);
      }
    },
  );

  await fc.assert(property, { seed: 1, numRuns: 40 });
});
