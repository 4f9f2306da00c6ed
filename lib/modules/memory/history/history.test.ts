import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { searchMemories } from "@/lib/modules/search/contract";
import { useHall } from "@/lib/testing/use-hall";
import { deleteMemory, getMemory, reindexRoom } from "../operations";
import { expireDeleted } from "../store/past-versions";
import { indexed, listFiles, published, putFile, readText, write } from "../testing/room-files";
import * as history from "./operations";

const app = useHall();

const on = (room, operation, key, more = {}, handle = "ada") =>
  app.call(operation, { room: room.name, key, ...more }, { handle });
const get = (room, key, version?) => on(room, getMemory, key, { version }, "reader");
const timeline = async (room, key) =>
  (await on(room, history.listMemoryHistory, key)).entries.map(
    ({ version, deleted, by }) => `${deleted ? "deleted" : version} ${by}`,
  );

describe("history", () => {
  test("has writes, edits by hand and deletions, and any of them can be brought back", async () => {
    const room = await app.newRoom();
    await write(app, room, "a", "Good\nnote", { tags: ["x"] });
    putFile(room, "a.md", readText(room, "a.md").replace("Good", "Better"));
    await write(app, room, "a", "asdf todo", { created_by: "bo", tags: [] });

    expect((await on(room, history.diffMemory, "a", { to: 2 })).patch).toMatch(/-Good\n\+Better/);
    expect(await on(room, history.restoreMemory, "a")).toMatchObject({
      content_text: "Better\nnote",
      tags: ["x"],
      version: 4,
      restored_version: 2,
    });

    await on(room, deleteMemory, "a");
    await expect(get(room, "a")).rejects.toThrow("deleted by ada at version 4");
    expect(await on(room, history.listDeleted, "")).toMatchObject([
      { key: "a", deleted_by: "ada" },
    ]);
    expect(await on(room, history.restoreMemory, "a")).toMatchObject({
      version: 5,
      created_by: "planner",
    });
    expect(await on(room, history.listDeleted, "")).toEqual([]);
    expect(await timeline(room, "a")).toEqual([
      "5 ada",
      "deleted ada",
      "4 ada",
      "3 bo",
      "2 filesystem",
      "1 planner",
    ]);
    await expect(get(room, "a", 9)).rejects.toThrow("has no version 9");
  });

  test("is bounded by its settings", async () => {
    const room = await app.newRoom();
    const { memory } = app.hall.settings;
    const before = { ...memory };
    Object.assign(memory, { history_versions: 2, deleted_days: 0 });
    for (const text of "abcde") await write(app, room, "kept", text);
    await write(app, room, "gone", "x");
    await on(room, deleteMemory, "gone");
    await app.hall.db.prisma.tombstone.updateMany({ data: { removedAt: new Date(0) } });
    await expireDeleted(app.hall);
    Object.assign(memory, before);

    expect(await timeline(room, "kept")).toEqual(["5 planner", "4 planner", "3 planner"]);
    await expect(timeline(room, "gone")).rejects.toMatchObject({ status: 404 });
  });

  test("is purged of a secret, whose version numbers are not given again", async () => {
    const room = await app.newRoom();
    for (const text of ["fine", "sk-secret", "fine again"]) await write(app, room, "a", text);

    await expect(on(room, history.purgeHistory, "a", { version: 3 })).rejects.toThrow("Rewrite");
    expect(await on(room, history.purgeHistory, "a", { version: 2 })).toMatchObject({ erased: 1 });
    expect(await timeline(room, "a")).toEqual(["3 planner", "1 planner"]);

    await on(room, deleteMemory, "a");
    expect(await on(room, history.purgeHistory, "a")).toEqual({ erased: 2, current_version: null });
    expect(await on(room, history.listDeleted, "")).toEqual([]);
    expect(await write(app, room, "a", "new")).toMatchObject({ version: 4 });
  });

  test("a row from before history is filled in from its file, as the same version", async () => {
    const room = await app.newRoom();
    const before = await write(app, room, "a", "---\nstatus: superseded\n---\nOld", {
      tags: ["A"],
    });
    const data = {
      header: null,
      stamp: "",
      tagFilters: [],
      names: [],
      replacedBy: null,
      supersededBy: null,
    };
    await app.hall.db.prisma.memory.updateMany({ where: { roomId: room.id }, data });

    expect(await get(room, "a")).toEqual(before);
    expect(await timeline(room, "a")).toEqual(["1 planner"]);
    expect(await published(app, room, "memory_changed")).toHaveLength(1);
  });

  test("replacing another's note unread tells the writer, and is news for the author", async () => {
    const room = await app.newRoom();
    const by = (created_by, text, more = {}) =>
      write(app, room, "a", text, { created_by, ...more });
    await by("ada", "Good");

    expect((await by("bo", "asdf")).warning).toMatch(/version 1 by ada.*restore a --version 1/);
    await on(room, getMemory, "a", {}, "cy");
    const quiet = [
      await by("cy", "Read first"),
      await by("cy", "Own"),
      await by("di", "Own\nand more"),
      await by("ed", "Based", { base_version: 5 }),
    ];
    expect(quiet.filter(({ warning }) => warning)).toEqual([]);
    expect(await published(app, room, "memory_overwritten")).toMatchObject([
      { author: "ada", by: "bo", version: 1 },
    ]);
  });
});

describe("a move", () => {
  test("keeps the history and mends links in their own style", async () => {
    const room = await app.newRoom();
    await write(app, room, "decisions/db", "First");
    const { id } = await write(
      app,
      room,
      "decisions/db",
      "---\naliases: [Store]\n---\n[why](why.md)",
    );
    await write(app, room, "decisions/why", "Because");
    putFile(
      room,
      "work/a.md",
      '---\nsee: "[[db]]"\n---\n[x](../decisions/db.md#h) [[decisions/db|it]] [[Store]] `[[db]]`\n',
    );
    putFile(room, "old.md", "---\nsuperseded_by: decisions/db\n---\ndb\n");
    await app.call(reindexRoom, { room: room.name });

    expect(
      await on(room, history.moveMemory, "decisions/db", { to: "data/the store" }),
    ).toMatchObject({
      id,
      version: 3,
      content_text: "[why](../decisions/why.md)",
      mended: ["old", "work/a"],
    });
    expect(readText(room, "work/a.md")).toBe(
      '---\nsee: "[[the store]]"\n---\n[x](../data/the%20store.md#h) [[data/the store|it]] [[Store]] `[[db]]`\n',
    );
    expect(readText(room, "data/the store.md")).toContain("key: data/the store");
    expect(await get(room, "old")).toMatchObject({
      superseded_by: "data/the store",
      content_text: "db",
    });
    expect(await get(room, "data/the store", 1)).toMatchObject({ content_text: "First" });
    await expect(get(room, "decisions/db")).rejects.toThrow('moved to "data/the store"');
    expect(await on(room, history.listDeleted, "")).toEqual([]);
  });

  test("can change the case alone, and never replaces a note", async () => {
    const room = await app.newRoom();
    for (const key of ["a", "b"]) await write(app, room, key, key);

    await expect(on(room, history.moveMemory, "a", { to: "b" })).rejects.toMatchObject({
      status: 409,
    });
    await on(room, history.moveMemory, "a", { to: "A" });
    expect(listFiles(room)).toEqual(["A.md", "b.md"]);
  });
});

describe("a superseded note", () => {
  const successors = async (room) =>
    (await indexed(app, room)).map(({ key, superseded, superseded_by }) =>
      superseded ? `${key} > ${superseded_by}` : key,
    );

  test("is marked in its file, ranks below its successor, and can be reinstated", async () => {
    const room = await app.newRoom();
    await write(app, room, "sqlite", "Our database is SQLite. The database is one file.");
    await write(app, room, "pg", "Moving to PostgreSQL.", { supersedes: ["sqlite"] });

    expect(readText(room, "sqlite.md")).toContain("superseded_by: pg");
    expect(await published(app, room, "memory_superseded")).toMatchObject([
      { key: "sqlite", superseded_by: "pg" },
    ]);
    const { results } = await app.call(searchMemories, {
      room: room.name,
      query: "database",
      mode: "keyword",
    });
    expect(results.map(({ memory }) => memory.key)).toEqual(["pg", "sqlite"]);

    await write(app, room, "sqlite", "Back to SQLite.", { supersedes: ["pg"] });
    expect(await successors(room)).toEqual(["pg > sqlite", "sqlite"]);
    await on(room, history.restoreMemory, "pg");
    expect(await successors(room)).toEqual(["pg", "sqlite"]);
  });

  test("must exist, and be another", async () => {
    const room = await app.newRoom();
    await expect(write(app, room, "a", "x", { supersedes: ["b"] })).rejects.toThrow(
      'no memory "b"',
    );
    await expect(write(app, room, "a", "x", { supersedes: ["a"] })).rejects.toThrow("itself");
    expect(listFiles(room)).toEqual([]);
  });

  test("follows what records say of each other, in whatever order they come and go", async () => {
    const room = await app.newRoom();
    await write(app, room, "0001-a", "Status: Superseded by ADR-2");
    await write(app, room, "0004-d", "Supersedes [3](0003-c.md)");
    await write(app, room, "0002-b", "New");
    await write(app, room, "0003-c", "Old");
    expect(await successors(room)).toEqual([
      "0001-a > 0002-b",
      "0002-b",
      "0003-c > 0004-d",
      "0004-d",
    ]);

    await on(room, deleteMemory, "0004-d");
    await write(app, room, "0001-a", "Status: Accepted");
    expect(await successors(room)).toEqual(["0001-a", "0002-b", "0003-c"]);
  });
});

describe("frontmatter", () => {
  test("at the top of a text joins the file's own, and cannot forge the Hall's", async () => {
    const room = await app.newRoom();
    putFile(room, "a.md", "---\nowner: ops # on call\ntitle: Old\n---\nOld\n");
    const text =
      "\uFEFF---\r\ntitle: New\r\ntags: [a]\r\nversion: 99\r\ncreated_by: eve\r\n---\r\nBody\r\n";

    expect(await write(app, room, "a", text, { tags: ["b"] })).toMatchObject({
      title: "New",
      tags: ["a", "b"],
      version: 2,
      created_by: "filesystem",
      content_text: "Body",
    });
    expect(readText(room, "a.md").match(/^---$/gm)).toHaveLength(2);
    expect(readText(room, "a.md")).toContain("owner: ops # on call\n");
  });

  test.each([
    "---\nkey: PROJ-12\nversion: 1.4.0\ncreated_at: 3 May 2024\nupdated_at: last week\nvalue_type: money\n",
    "---\nversion: 1\ntitle: Spec\n",
    "---\ncreated_by: [ada, bo]\n",
    '+++\ntitle = "Hugo" # draft\nkey = "PROJ-12"\n',
  ])("an author's own fields outlast every rewrite: %j", async (opening) => {
    const room = await app.newRoom();
    putFile(room, "a.md", `${opening}${opening.slice(0, 4)}Old\n`);

    await write(app, room, "a", "New");
    expect(await write(app, room, "a", "Newer", { tags: ["x"] })).toMatchObject({
      version: 3,
      tags: ["x"],
      content_text: "Newer",
    });
    expect(readText(room, "a.md").slice(0, opening.length)).toBe(opening);
  });

  test("a tag filter reads tags as Obsidian and Hugo do", async () => {
    const room = await app.newRoom();
    const tagged = [
      "---\ntags: [Alpha]\n---\n",
      "---\nTags: alpha/sub\n---\n",
      "---\ntags: beta alpha\n---\n",
      '---\ntag: "#beta #alpha"\n---\n',
      "---\ncategories:\n  - alpha\n---\n",
      '+++\ntags = [\n  "alpha",\n]\n[params]\nx = 1\n+++\n',
      '{\n  "title": "T",\n  "tags": ["alpha"]\n}\n',
      "Inline #alpha/deep. ",
    ];
    const others = ["---\ntags: [alphabet, sub/alpha]\n---\n", "`#alpha` a#alpha "];
    for (const [index, start] of [...tagged, ...others].entries())
      putFile(room, `${index}.md`, `${start}walrus\n`);
    await app.call(reindexRoom, { room: room.name });

    const request = { room: room.name, query: "walrus", mode: "keyword", tags_filter: ["ALPHA"] };
    const { results } = await app.call(searchMemories, request);
    expect(results.map(({ memory }) => Number(memory.key)).sort((a, b) => a - b)).toEqual([
      ...tagged.keys(),
    ]);
  });
});

test("after any writes, edits by hand, moves, deletions and restarts, every version comes back", async () => {
  const key = fc.constantFrom("a", "b", "deep/er/c");
  const actions = ["write", "write", "edit", "replace", "move", "delete", "unlink", "restore"];
  const step = fc.record({ action: fc.constantFrom(...actions), key, to: key });
  const rooms = [];
  let texts = 0;

  /** `kept` is each key's acknowledged texts, by version. */
  async function play(room, kept, { action, key, to }) {
    const file = path.join(room.dir, `${key}.md`);
    const text = `Text ${++texts}`;
    const acknowledge = ({ key, version, content_text }) => {
      expect(kept[key].get(version) ?? content_text).toBe(content_text);
      kept[key].set(version, content_text);
    };

    if (action === "write") return acknowledge(await write(app, room, key, text));
    if (action === "replace") {
      putFile(room, `${key}.md`, text);
      return acknowledge(await get(room, key));
    }
    if (action === "restore" && kept[key].size > 0) {
      return acknowledge(
        await on(room, history.restoreMemory, key, { version: [...kept[key].keys()][0] }),
      );
    }
    if (!fs.existsSync(file)) return;

    if (action === "edit") {
      fs.appendFileSync(file, `\n${text}\n`);
      acknowledge(await get(room, key));
    }
    if (action === "delete") await on(room, deleteMemory, key);
    if (action === "unlink") fs.rmSync(file);
    if (action === "move" && !fs.existsSync(path.join(room.dir, `${to}.md`))) {
      const { version } = await get(room, key);
      const moved = await on(room, history.moveMemory, key, { to });
      for (const [old, text] of kept[key]) kept[to].set(old + moved.version - version - 1, text);
      kept[key].clear();
      acknowledge(moved);
    }
  }

  // A restart costs more than a hundred steps, so the rooms share theirs.
  const scripts = fc.sample(fc.array(step, { minLength: 24, maxLength: 24 }), {
    seed: 22,
    numRuns: 8,
  });
  for (const script of scripts) {
    rooms.push({
      room: await app.newRoom(),
      script,
      kept: { a: new Map(), b: new Map(), "deep/er/c": new Map() },
    });
  }
  for (const from of [0, 12]) {
    for (const { room, script, kept } of rooms) {
      for (const one of script.slice(from, from + 12)) await play(room, kept, one);
    }
    await app.restart(() => {
      for (const { room } of rooms) putFile(room, "b.md", `Written while it was down, ${from}`);
    });
    for (const { room, kept } of rooms) {
      const { version, content_text } = await get(room, "b");
      kept.b.set(version, content_text);
    }
  }

  for (const { room, kept } of rooms) {
    for (const [key, versions] of Object.entries(kept)) {
      for (const [version, text] of versions) {
        await on(room, history.restoreMemory, key, { version });
        expect(
          readText(room, `${key}.md`)
            .replace(/^---\n[^]*?---\n/, "")
            .trimEnd(),
        ).toBe(text);
      }
    }
  }
});
