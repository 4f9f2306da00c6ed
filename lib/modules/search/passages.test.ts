import fc from "fast-check";
import { expect, test } from "vitest";
import { MAX_PASSAGE_LENGTH, splitPassages, withMeaning } from "./passages";
import { parseQuery } from "./query";
import { makeSnippet } from "./snippet";
import { tokenize } from "./tokenize";

const SEEDED = { seed: 4, numRuns: 50 };

const body = fc
  .array(
    fc.tuple(fc.constantFrom("word ", "End. ", "\n\n", "🐘", "数据", "x", "needle "), fc.nat(300)),
  )
  .map((runs) => runs.map(([text, count]) => text.repeat(count)).join(""));

test.each([
  ["The caches were failing", ["cach", "fail"]],
  ["v1.0.21", ["1", "1.0", "0", "0.21", "21"]],
  ["用Ｒedis数据", ["用", "redi", "数", "数据", "据"]],
  ["C# cafe\u0301 Привет", ["c#", "cafe", "привет"]],
])("%j has the terms %j", (text, terms) => {
  expect(tokenize(text).map(({ term }) => term)).toEqual(terms);
});

test("of a long dump, the model gets the start and whatever is prose, in any script", () => {
  const dump = "req=9f86d081-884c-7d65-9a2f-eaa0c55ad015 ms=12\n".repeat(1000);
  const prose = ["The keeper feeds his cat. ", "我们决定使用数据库。", "हमने डेटाबेस चुना है। "];
  const body = dump + prose.map((sentence) => sentence.repeat(200)).join("\n\n");

  const kept = withMeaning(splitPassages({ key: "a", title: null, body })).map(({ text }) => text);

  expect(kept.filter((text) => text.startsWith("req=")).length).toBeLessThan(18);
  for (const sentence of prose) expect(kept.join()).toContain(sentence.repeat(10));
});

test("passages end at sentences, and each is under the note's title", () => {
  const note = {
    key: "a",
    title: "Rota",
    body: `# Rota\n\n${"One more sentence is here. ".repeat(80)}`,
  };
  const texts = splitPassages(note).map(({ text }) => text);
  expect(texts).toHaveLength(3);
  for (const text of texts) expect(text).toMatch(/^(# )?Rota\s+One .* here\.$/);
});

test("passages hold all of any body, in whole characters and within the limit", () => {
  fc.assert(
    fc.property(body, (text) => {
      const parts = splitPassages({ key: "a", title: null, body: text }).map(({ start, end }) =>
        text.slice(start, end),
      );
      expect(parts.join("").replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
      expect(parts.every((part) => part.isWellFormed() && part.length <= MAX_PASSAGE_LENGTH)).toBe(
        true,
      );
    }),
    SEEDED,
  );
});

test("a snippet shows the query's word wherever in a note it is", () => {
  fc.assert(
    fc.property(body, body, (before, after) => {
      const note = { key: "a", title: null, body: `${before} lighthouse ${after}` };
      const { snippet, highlights } = makeSnippet(
        note,
        parseQuery("lighthouse"),
        "keyword",
        new Map(),
      );
      expect(highlights.map(({ start, end }) => snippet.slice(start, end))).toEqual(["lighthouse"]);
      expect(snippet.isWellFormed()).toBe(true);
    }),
    SEEDED,
  );
});

test("JSON lines are left out of an episode's passages, and out of no other note's", () => {
  const body = 'It was agreed.\n\n## Envelopes\n\n```jsonl\n{"status":"done"}\n```';
  const textsOf = (key) => splitPassages({ key, title: null, body }).map(({ text }) => text);

  expect(textsOf("log/episodes/1a2b3c4d")).toEqual(["It was agreed."]);
  expect(textsOf("context/format")).toEqual([body]);
});
