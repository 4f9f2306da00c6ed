import { createHash } from "node:crypto";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { ModelProcess } from "@/lib/modules/embeddings";
import { deleteMemory, reindexRoom, writeMemories } from "@/lib/modules/memory/contract";
import { eventually, indexed, putFile, write } from "@/lib/modules/memory/testing/room-files";
import { deleteRoom } from "@/lib/modules/rooms/contract";
import { useHall } from "@/lib/testing/use-hall";
import { searchMemories } from "./operations";

const app = useHall();

const search = (room, query, more = {}) =>
  app.call(searchMemories, { room: room.name, query, ...more });
const keysOf = async (...args: Parameters<typeof search>) =>
  (await search(...args)).results.map(({ memory }) => memory.key);
const settled = () =>
  eventually(async () => expect((await app.hall.search.status()).index_pending).toBe(0));

const FILLER = Array.from(
  { length: 60 },
  (_, n) => `Meeting ${n} went over the budget and the rota.`,
).join(" ");

const NOTES = {
  "decisions/store": "We keep our data in PostgreSQL, for its transactions.",
  "decisions/colours": "The brand uses moss green and amber.",
  "failed/sqlite": "SQLite could not cope with concurrent writers.",
  "log/long": `${FILLER} The lighthouse keeper feeds his cat at dawn.`,
  "models/a": `${FILLER} We tried intfloat/e5-large-v2 on release v1.0.21.`,
  "models/b": "The large e5 model, e5 large, shipped in 1.0.12 and 21.0.1.",
  "zh/a": "我们决定使用数据库来保存记录。",
  "zh/b": "根据数量，仓库已经满了。",
  "misc/a": "Ask IT about the C++ compiler and findMemories at the café. 🐘",
};

let room;
beforeAll(async () => {
  await eventually(async () => expect(await app.hall.embeddings.embed("ready")).toBeDefined());
  room = await app.newRoom();
  const items = Object.entries(NOTES).map(([key, value]) => ({
    key,
    value,
    created_by: "planner",
    tags: /store|sqlite/.test(key) ? ["db", key.split("/")[0]] : [],
  }));
  await app.call(writeMemories, { room: room.name, items });
});

describe("a note that is too much for one commit", () => {
  const id = (n) =>
    createHash("md5")
      .update(String(n))
      .digest("hex")
      .replace(/.{8}(?=.)/g, "$&-");
  const log = (from) => Array.from({ length: 1500 }, (_, n) => `req=${id(from + n)}`).join("\n");
  const byKeyword = (room, query) => keysOf(room, query, { mode: "keyword", limit: 1 });

  test("is found at once by any of its ids, in few rows, and not once they are gone", async () => {
    const room = await app.newRoom();
    await write(app, room, "log/a", `${log(0)}\nThe café was retried.`, { tags: ["nightly"] });

    for (const query of [id(0), id(1499), "nightly", "cafe retries"]) {
      expect(await byKeyword(room, query), query).toEqual(["log/a"]);
    }
    const [{ snippet }] = (await search(room, id(1200), { mode: "keyword" })).results;
    expect(snippet).toContain(id(1200));
    const rows = await app.hall.db.prisma.posting.count({ where: { roomId: room.id } });
    expect(rows).toBeLessThanOrEqual(512);

    await write(app, room, "log/a", log(2000));
    await write(app, room, "log/a", "Short again.");
    expect([await byKeyword(room, id(0)), await byKeyword(room, id(2000))]).toEqual([[], []]);
    await app.call(deleteRoom, { room: room.name });
  });

  test("is stored whole, with its history, when a batch has megabytes", async () => {
    const room = await app.newRoom();
    const text = (mark) => `${"-".repeat(600_000)} ${mark}`;
    for (const version of ["first", "second"]) {
      const items = ["a", "b"].map((key) => ({
        key,
        value: text(key + version),
        created_by: "planner",
      }));
      await app.call(writeMemories, { room: room.name, items });
    }

    const { prisma } = app.hall.db;
    const query = { where: { roomId: room.id }, orderBy: { key: "asc" } } as const;
    const rows = [
      ...(await prisma.memoryVersion.findMany(query)),
      ...(await prisma.memory.findMany(query)),
    ];
    expect(rows.map(({ body }) => body.slice(600_001))).toEqual([
      "afirst",
      "bfirst",
      "asecond",
      "bsecond",
    ]);
    expect(await byKeyword(room, "bsecond")).toEqual(["b"]);
    await app.call(deleteRoom, { room: room.name });
  });

  test("is ranked as it would be alone, when it is one of a large batch", async () => {
    const [together, apart] = [await app.newRoom(), await app.newRoom()];
    const items = [0, 1, 2, 3].map((n) => ({
      key: `part-${n}`,
      value: `${log(1000 * n).slice(0, 9000)} ${"needle ".repeat(n + 1)}`,
      created_by: "planner",
    }));
    await app.call(writeMemories, { room: together.name, items });
    for (const item of items) await app.call(writeMemories, { room: apart.name, items: [item] });

    const scores = async (room) =>
      (await search(room, "needle", { mode: "keyword" })).results.map(({ score }) => score);
    expect(await scores(together)).toHaveLength(4);
    expect(await scores(together)).toEqual(await scores(apart));
    for (const { name } of [together, apart]) await app.call(deleteRoom, { room: name });
  });
});

describe("a search", () => {
  test.each(["hybrid", "semantic"])(
    "in %s mode finds by meaning what was just written",
    async (mode) => {
      const { results, ...answer } = await search(
        room,
        "which paint shades represent the company",
        { mode, limit: 3 },
      );
      expect(answer).toEqual({ mode, total: 3 });
      expect(results[0].memory.key).toBe("decisions/colours");
    },
  );

  test("by meaning is not crowded out by the many passages of one note", async () => {
    const own = await app.newRoom();
    const paragraph = (n) => `Cat number ${n} sleeps and purrs. `.repeat(25);
    await write(app, own, "cats", Array.from({ length: 8 }, (_, n) => paragraph(n)).join("\n\n"));
    await write(app, own, "dogs", "The dog barks.");
    await write(app, own, "taxes", "Quarterly tax returns are due.");

    expect(await keysOf(own, "a sleeping kitten", { mode: "semantic", limit: 2 })).toEqual([
      "cats",
      "dogs",
    ]);
  });

  test("gives the cosine as the similarity, and can set a floor to it", async () => {
    const query = "relational database";
    const [a, b] = await Promise.all(
      [query, NOTES["decisions/store"]].map((text) => app.hall.embeddings.embed(text)),
    );
    const cosine = a.reduce((sum, value, at) => sum + value * b[at], 0);
    expect(a).toHaveLength(384);
    expect(Math.hypot(...a)).toBeCloseTo(1, 5);

    const { results } = await search(room, query, {
      min_similarity: cosine - 0.001,
      prefix: "decisions/",
    });
    expect(results).toMatchObject([{ similarity: expect.closeTo(cosine, 4) }]);
  });

  test("finds the end of a long note, and shows that part", async () => {
    const [best] = (await search(room, "a pet gets breakfast by the sea", { mode: "semantic" }))
      .results;
    expect(best.memory.key).toBe("log/long");

    const [{ snippet, highlights }] = (await search(room, "lighthouses keeper")).results;
    expect(snippet).toMatch(/at dawn\.$/);
    expect(highlights.map(({ start, end }) => snippet.slice(start, end))).toEqual([
      "lighthouse",
      "keeper",
    ]);
  });

  test.each([
    ["e5-large", "models/a"],
    ["1.0.21", "models/a"],
    ["1.0.12", "models/b"],
    ["数据库", "zh/a"],
    ["仓库", "zh/b"],
    ["c++", "misc/a"],
    ["IT", "misc/a"],
    ["CAFE", "misc/a"],
    ["memories", "misc/a"],
    ["🐘", "misc/a"],
    ["failed", "failed/sqlite"],
  ])("for %j puts %s first", async (query, key) => {
    for (const mode of ["keyword", "hybrid"])
      expect((await keysOf(room, query, { mode }))[0]).toBe(key);
  });

  test.each([
    '"',
    "a & | ! (",
    "\\",
    "%_",
    "'; --",
    "[*",
    "{z,",
    "constructor",
    "x".repeat(10_000),
  ])("has no syntax to get wrong (%#)", async (query) =>
    expect(await keysOf(room, query, { mode: "keyword" })).toEqual([]),
  );

  test.each(["hybrid", "semantic", "keyword"])(
    "in %s mode filters before it limits",
    async (mode) => {
      const query = "PostgreSQL transactions writers";
      expect(await keysOf(room, query, { mode, limit: 1, prefix: "failed/" })).toEqual([
        "failed/sqlite",
      ]);
      expect(await keysOf(room, query, { mode, tags_filter: ["db", "failed"] })).toEqual([
        "failed/sqlite",
      ]);
      expect(await keysOf(room, query, { mode, prefix: "f_iled/" })).toEqual([]);
    },
  );

  test("says when nothing matches well", async () => {
    expect(await search(room, "banana smoothie recipe")).toMatchObject({ weak: true });

    const { weak, results } = await search(room, "relational database");
    expect([weak, results[0].weak, results.at(-1).weak]).toEqual([undefined, undefined, true]);
  });

  test("puts the Hall's records below the decision that they record", async () => {
    const own = await app.newRoom();
    await write(app, own, "decisions/storage-0a1b2c3d", "# Storage\n\nPostgres was chosen.");
    await write(
      app,
      own,
      "log/episodes/0a1b2c3d",
      "What database? The database is postgres. Walrus.",
    );
    await write(app, own, "l9/rule_update/storage", { topic: "database" });

    expect((await keysOf(own, "what database"))[0]).toBe("decisions/storage-0a1b2c3d");
    expect(await keysOf(own, "walrus", { mode: "keyword" })).toEqual(["log/episodes/0a1b2c3d"]);
  });

  test("keeps to its room, and forgets what is replaced or deleted", async () => {
    const own = await app.newRoom();
    await write(app, own, "a", "Penguins live on ice.");
    expect(await keysOf(own, "PostgreSQL")).toEqual(["a"]);

    await write(app, own, "a", "Invoices are due monthly.");
    expect(await keysOf(own, "penguins", { mode: "keyword" })).toEqual([]);
    expect(await keysOf(own, "Penguins live on ice.", { min_similarity: 0.5 })).toEqual([]);
    await app.call(deleteMemory, { room: own.name, key: "a" });
    expect(await keysOf(own, "invoices")).toEqual([]);
  });

  test("finds the body and the title of a file with broken frontmatter", async () => {
    const own = await app.newRoom();
    putFile(own, "a.md", "---\ntitle: DB: pick\n---\nWalruses.\n");
    await app.call(reindexRoom, { room: own.name });
    for (const query of ["walrus", "pick"])
      expect(await keysOf(own, query, { mode: "keyword" })).toEqual(["a"]);
  });
});

test("100 new memories are each at version 1 and embedded once; an edit or a restart redoes only what changed", async () => {
  const own = await app.newRoom();
  await app.hall.memory.follow(own).firstScan;
  await settled();
  const embed = vi.spyOn(ModelProcess.prototype, "embed");

  const items = Array.from({ length: 100 }, (_, n) => ({
    key: `work/${n}`,
    value: `Note ${n}`,
    created_by: "planner",
  }));
  await app.call(writeMemories, { room: own.name, items });
  await settled();
  expect((await indexed(app, own)).map(({ version }) => version)).toEqual(Array(100).fill(1));
  expect(embed).toHaveBeenCalledTimes(100);

  await write(app, room, "log/long", `${NOTES["log/long"]} And at dusk.`);
  await settled();
  expect(embed).toHaveBeenCalledTimes(101);

  await app.restart();
  await settled();
  expect(embed).toHaveBeenCalledTimes(101);
  expect(await search(room, "which paint shades represent the company")).toMatchObject({
    mode: "hybrid",
  });
});
