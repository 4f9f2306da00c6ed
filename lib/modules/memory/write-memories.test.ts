import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { useSharedHall } from "@/lib/testing/use-hall";
import { browseMemories, deleteMemory, getMemory, listMemories, writeMemories } from "./operations";
import {
  indexed,
  listFiles,
  published,
  putFile,
  readBytes,
  readText,
  SAVED_AS,
  write,
} from "./testing/room-files";
import { reviseMemory } from "./write-memories";

const app = useSharedHall();

const item = (key, value = "text", more = {}) => ({ key, value, created_by: "planner", ...more });

describe("writing", () => {
  test("a new key that ends like a file's name is taken as it is, with a warning", async () => {
    const room = await app.newRoom();

    expect((await write(app, room, "notes/db.md", "one")).warning).toMatch(
      /db\.md\.md.*"notes\/db"/,
    );
    expect(readText(room, "notes/db.md.md")).toContain("one");
    expect((await write(app, room, "notes/db.md", "two")).warning).toBeUndefined();
    expect((await write(app, room, "notes/db", "three")).warning).toBeUndefined();
  });

  test("a memory is a markdown file with frontmatter, and its change is published", async () => {
    const room = await app.newRoom();
    const memory = await write(app, room, "decisions/db", "Use Postgres", { tags: ["007", "no"] });

    expect(memory).toMatchObject({
      value: { text: "Use Postgres" },
      content_text: "Use Postgres",
      version: 1,
      tags: ["007", "no"],
      file_path: `rooms/${room.name}/decisions/db.md`,
    });
    const [, yaml, body] = readText(room, "decisions/db.md").split("---\n");
    expect(body).toBe("Use Postgres\n");
    expect(parse(yaml, { version: "1.1" })).toEqual({
      key: "decisions/db",
      created_by: "planner",
      version: 1,
      created_at: new Date(memory.created_at),
      updated_at: new Date(memory.updated_at),
      updated_by: "planner",
      tags: ["007", "no"],
    });
    expect(await published(app, room, "memory_changed")).toEqual([
      {
        type: "memory_changed",
        room_name: room.name,
        key: "decisions/db",
        version: 1,
        updated_by: "planner",
      },
    ]);
  });

  test("a rewrite keeps the id, the creator, the tags and unknown frontmatter as typed", async () => {
    const room = await app.newRoom();
    const unknown = "# reviewed\nticket: 007\nowners:\n- ops   # on call\n";
    putFile(room, "a.md", `---\n${unknown}created_by: author\ntags: [x]\n---\nOld\n`);
    const { id } = await app.call(getMemory, { room: room.name, key: "a" });

    const memory = await write(app, room, "a", "New");
    expect(memory).toMatchObject({
      id,
      version: 2,
      created_by: "author",
      updated_by: "planner",
      tags: ["x"],
    });
    expect(readText(room, "a.md")).toContain(unknown);
  });

  test.each([
    "",
    "\n\n  indented\n\n",
    "---\nJust a rule above.\n---\nBody",
    '{"looks": "like JSON"}',
  ])("the text %j comes back exactly", async (text) => {
    const room = await app.newRoom();
    expect(await write(app, room, "a", text)).toMatchObject({
      value: { text },
      version: 1,
      created_by: "planner",
    });
  });

  test("an object comes back as that object, until text replaces it", async () => {
    const room = await app.newRoom();
    const value = { text: "db", constructor: [1, null], nested: { on: true } };
    expect((await write(app, room, "a", value)).value).toEqual(value);
    expect((await write(app, room, "a", "{}")).value).toEqual({ text: "{}" });
    expect((await write(app, room, "a", { text: "plain" })).content_text).toBe("plain");
  });

  test.each(Object.entries(SAVED_AS))(
    "a file saved with %s stays that way",
    async (_name, save) => {
      const room = await app.newRoom();
      putFile(room, "a.MD", save("---\ntitle: Café\n---\nOld “one”\n"));
      const memory = await write(app, room, "a", "Déjà\nvu");

      expect(memory).toMatchObject({ title: "Café", content_text: "Déjà\nvu", version: 2 });
      expect(listFiles(room)).toEqual(["a.MD"]);
      const opening = save("---\ntitle: Café\n");
      expect(readBytes(room, "a.MD").subarray(0, opening.length)).toEqual(opening);
    },
  );

  test("a Windows-1252 file becomes UTF-8 rather than lose a character", async () => {
    const room = await app.newRoom();
    putFile(room, "a.md", SAVED_AS["Windows-1252"]("Café\n"));
    await write(app, room, "a", "Café 🐘");
    expect(readText(room, "a.md")).toContain("Café 🐘\r\n");
  });

  test("a file that could not be read is not written over", async () => {
    const room = await app.newRoom();
    putFile(room, "big.md", "x".repeat(1024 * 1024 + 1));
    await expect(write(app, room, "big", "small")).rejects.toMatchObject({ status: 409 });
    expect(readBytes(room, "big.md")).toHaveLength(1024 * 1024 + 1);
  });
});

describe("a base", () => {
  test.each(["base_version", "base_hash"])(
    "%s keeps a person's edit from being lost",
    async (field) => {
      const room = await app.newRoom();
      const read = await write(app, room, "a", "From an agent");
      const edited = readText(room, "a.md").replace("From an agent", "From a person");
      putFile(room, "a.md", edited);

      const base = { [field]: field === "base_hash" ? read.content_hash : read.version };
      await expect(write(app, room, "a", "Late", base)).rejects.toMatchObject({
        status: 409,
        fields: { current_version: 2 },
      });
      expect(readText(room, "a.md")).toBe(edited);
      expect(await write(app, room, "a", "Merged", { base_version: 2 })).toMatchObject({
        version: 3,
      });
    },
  );

  test("of eight writers from one version, one wins", async () => {
    const room = await app.newRoom();
    const writes = Array.from({ length: 8 }, (_, n) =>
      write(app, room, "a", `${n}`, { base_version: 0 }),
    );
    const outcomes = await Promise.allSettled(writes);
    expect(outcomes.filter(({ status }) => status === "fulfilled")).toHaveLength(1);
  });
});

describe("keys", () => {
  test.each([
    "../x",
    "/etc/x",
    ".git/config",
    "a/../../x",
    "a\\b",
    "C:/x",
    "a//b",
    "a/",
    "a\nb",
    "é".repeat(200),
  ])("%j is refused, and nothing is written", async (key) => {
    const room = await app.newRoom();
    const items = [item("fine"), item(key)];
    await expect(app.call(writeMemories, { room: room.name, items })).rejects.toMatchObject({
      status: 422,
    });
    expect(listFiles(room)).toEqual([]);
  });

  test("a symbolic link is neither written nor read through", async () => {
    const [room, other] = [await app.newRoom(), await app.newRoom()];
    putFile(other, "secret.md", "Secret");
    fs.symlinkSync(other.dir, path.join(room.dir, "out"));
    fs.symlinkSync(path.join(other.dir, "secret.md"), path.join(room.dir, "link.md"));

    for (const key of ["out/secret", "out/new/x", "link"]) {
      await expect(write(app, room, key, "x")).rejects.toMatchObject({ status: 422 });
      await expect(app.call(getMemory, { room: room.name, key })).rejects.toMatchObject({
        status: 404,
      });
      await expect(app.call(deleteMemory, { room: room.name, key })).rejects.toMatchObject({
        status: 404,
      });
    }
    expect(listFiles(other)).toEqual(["secret.md"]);
    expect(readText(other, "secret.md")).toBe("Secret");
  });

  test.each([
    ["alpha", "Alpha", "alpha"],
    ["caf\u00e9", "cafe\u0301", "caf\u00e9"],
    ["notes/a", "Notes/a", "notes/a"],
    ["notes/a", "Notes/b", "notes/"],
  ])("after %j, %j is a clash that names %j", async (first, second, named) => {
    const room = await app.newRoom();
    const clash = { status: 409, message: expect.stringContaining(`"${named}"`) };
    const items = [item(first), item(second)];
    await expect(app.call(writeMemories, { room: room.name, items })).rejects.toMatchObject(clash);

    await write(app, room, first, "x");
    await expect(write(app, room, second, "y")).rejects.toMatchObject(clash);
    expect(listFiles(room)).toEqual([`${first}.md`]);
  });

  test("a key cannot need a folder where a file is", async () => {
    const room = await app.newRoom();
    await write(app, room, "a", "x");
    await expect(write(app, room, "a.md/b", "y")).rejects.toMatchObject({ status: 409 });
    expect(await write(app, room, "a/b", "y")).toMatchObject({ version: 1 });
  });
});

describe("a batch", () => {
  test("with one stale item or a repeated key writes nothing", async () => {
    const room = await app.newRoom();
    for (const [last, status] of [
      [item("b", "x", { base_version: 4 }), 409],
      [item("a"), 422],
    ]) {
      const items = [item("a"), last];
      await expect(app.call(writeMemories, { room: room.name, items })).rejects.toMatchObject({
        status,
      });
    }
    expect(listFiles(room)).toEqual([]);
  });

  test("that fails once its files are written puts every one back", async () => {
    const room = await app.newRoom();
    await write(app, room, "kept", "Before");
    const before = readText(room, "kept.md");
    // The new frontmatter no longer fits, so it becomes body and takes the file past the limit.
    putFile(room, "full.md", `---\nnote: ${"x".repeat(64 * 1024 - 10)}\n---\n`);

    const items = [item("kept", "After"), item("deep/new/a"), item("full", "x".repeat(1_040_000))];
    await expect(app.call(writeMemories, { room: room.name, items })).rejects.toMatchObject({
      status: 413,
    });
    expect(listFiles(room)).toEqual(["full.md", "kept.md"]);
    expect(readText(room, "kept.md")).toBe(before);
    expect((await indexed(app, room)).map(({ version }) => version)).toEqual([1, 1]);
  });
});

describe("reading", () => {
  test("a list is newest first, and its prefix has no wildcards", async () => {
    const room = await app.newRoom();
    for (const key of ["a_b/1", "axb/1", "a%/1", "a_b/2"]) await write(app, room, key, "x");
    const keys = async (query) =>
      (await app.call(listMemories, { room: room.name, ...query })).map(({ key }) => key);

    expect(await keys({ prefix: "a_b/" })).toEqual(["a_b/2", "a_b/1"]);
    expect(await keys({ limit: 2, offset: 1 })).toEqual(["a%/1", "axb/1"]);
    expect(await keys({ prefix: "a%" })).toEqual(["a%/1"]);
  });

  test("the tree gives one level, with counts of all that is below", async () => {
    const room = await app.newRoom();
    const items = ["top", "log/b", "log/a", "log/2026/may/x", "log/2026/y", "logs/z"].map((key) =>
      item(key),
    );
    await app.call(writeMemories, { room: room.name, items });

    expect(await app.call(browseMemories, { room: room.name })).toMatchObject({
      folders: [
        { name: "log", count: 4 },
        { name: "logs", count: 1 },
      ],
      notes: [{ key: "top" }],
    });
    expect(
      await app.call(browseMemories, { room: room.name, path: "log/", limit: 1 }),
    ).toMatchObject({
      folders: [{ name: "2026", path: "log/2026", count: 2 }],
      notes: [{ key: "log/a" }],
      total: 2,
    });
  });

  test("a name saved decomposed is read by the key as it is typed", async () => {
    const room = await app.newRoom();
    putFile(room, "cafe\u0301.md", "Menu");
    expect(await app.call(getMemory, { room: room.name, key: "caf\u00e9" })).toMatchObject({
      content_text: "Menu",
    });
  });
});

test("deleting removes the file and the folders that it leaves empty, unless the base is stale", async () => {
  const room = await app.newRoom();
  const reference = { room: room.name, key: "log/2026/a" };
  await write(app, room, reference.key, "x");
  await expect(app.call(deleteMemory, { ...reference, base_hash: "old" })).rejects.toMatchObject({
    status: 409,
  });

  await app.call(deleteMemory, reference, { handle: "reviewer" });
  expect(fs.readdirSync(path.join(room.dir, "log"))).toEqual([]);
  expect((await published(app, room, "memory_changed")).at(-1)).toMatchObject({
    deleted: true,
    updated_by: "reviewer",
  });
  await expect(app.call(getMemory, reference)).rejects.toMatchObject({ status: 404 });
});

test("revisions made at once all land, and one that changes nothing writes nothing", async () => {
  const room = await app.newRoom();
  const revise = (change) => reviseMemory(app.hall, room, "log/a", "planner", change);
  expect(await revise(() => undefined)).toBeUndefined();

  await Promise.all([1, 2, 3].map(() => revise((body = "") => `${body}line\n`)));
  expect(await revise((body) => body)).toMatchObject({
    content_text: "line\nline\nline",
    version: 3,
  });
});
