import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { getPlan } from "@/lib/modules/plan/contract";
import { createRoom, deleteRoom } from "@/lib/modules/rooms/contract";
import { useHall } from "@/lib/testing/use-hall";
import { getMemory, reindexRoom } from "../operations";
import { replaceFiles } from "../store/replace-files";
import {
  eventually,
  indexed,
  listFiles,
  published,
  putFile,
  readBytes,
  readText,
  SAVED_AS,
  write,
} from "../testing/room-files";

const app = useHall();

/** A room whose first scan is over, so that only the watcher can find what happens next. */
async function watchedRoom() {
  const room = await app.newRoom();
  await app.hall.memory.follow(room).firstScan;
  return room;
}

function expectIndex(room, expected: string[]) {
  return eventually(async () => {
    const memories = await indexed(app, room);
    expect(memories.map((m) => `${m.key} v${m.version} ${m.content_text}`)).toEqual(expected);
  });
}

/** The folders of a room that have a system watch now, and how many watches were ever made. */
function spyOnWatches() {
  const watch = vi.spyOn(fs, "watch");
  onTestFinished(() => watch.mockRestore());

  return (room) => {
    const made = watch.mock.calls
      .map(([dir], at) => ({ dir: String(dir), watcher: watch.mock.results[at]!.value }))
      .filter(({ dir }) => `${dir}/`.startsWith(`${room.dir}/`));
    return { made: made.length, open: made.filter(({ watcher }) => watcher._handle).length };
  };
}

describe("what a room skips", () => {
  const keys = async (room) => (await indexed(app, room)).map(({ key }) => key);

  test("is node_modules and what .myceliumignore names, and it says so", async () => {
    const room = await watchedRoom();
    for (const file of ["a", "app/node_modules/x/README", "drafts/b", "c.tmp", "keep.tmp"]) {
      putFile(room, `${file}.md`, "text\n");
    }
    await expect.poll(() => keys(room)).toEqual(["a", "c.tmp", "drafts/b", "keep.tmp"]);

    putFile(room, ".myceliumignore", "# Not notes\ndrafts/\n*.tmp.md\n!keep.tmp.md\n");
    await eventually(async () => expect(await keys(room)).toEqual(["a", "keep.tmp"]));

    const { errors, warnings } = await app.call(reindexRoom, { room: room.name });
    expect([errors, ...warnings.map(({ message }) => message)]).toEqual([
      0,
      "Skipped c.tmp.md, drafts/, as .myceliumignore says.",
      "Skipped app/node_modules/, as node_modules is not indexed.",
    ]);
    await expect(app.call(getMemory, { room: room.name, key: "drafts/b" })).rejects.toThrow(
      "drafts/b.md is skipped",
    );

    putFile(room, ".myceliumignore", "!node_modules/\n");
    await eventually(async () => expect(await keys(room)).toHaveLength(5));
  });

  test("is never a note that the Hall wrote, even once the index is lost", async () => {
    const room = await watchedRoom();
    await write(app, room, "drafts/before", "text");
    putFile(room, ".myceliumignore", "drafts\n");
    await write(app, room, "node_modules/after", "text");
    putFile(room, "drafts/copy.md", readText(room, "drafts/before.md"));
    await app.call(reindexRoom, { room: room.name });
    expect(await keys(room)).toEqual(["drafts/before", "node_modules/after"]);

    const clone = { name: `${room.name}-clone`, dir: `${room.dir}-clone` };
    fs.cpSync(room.dir, path.join(app.folder.dir, "clone"), { recursive: true });
    fs.renameSync(path.join(app.folder.dir, "clone"), clone.dir);
    await eventually(async () => expect(await keys(clone)).toEqual(await keys(room)));
  });

  test("is read from the file however it was saved", async () => {
    const room = await watchedRoom();
    putFile(room, "café/a.md", "text\n");
    putFile(room, "old.md", "text\n");

    for (const [name, save] of Object.entries(SAVED_AS)) {
      putFile(room, ".myceliumignore", save("old.md\ncafé/\n"));
      await app.call(reindexRoom, { room: room.name });
      expect(await keys(room), name).toEqual([]);
    }
  });
});

describe("the watcher", () => {
  test("keeps its watches through a rescan, and replaces that of a new folder", async () => {
    const watchesOf = spyOnWatches();
    const room = await watchedRoom();
    const before = watchesOf(room);

    await app.call(reindexRoom, { room: room.name });
    expect([before.open, watchesOf(room)]).toEqual([9, before]);

    fs.rmdirSync(path.join(room.dir, "work"));
    putFile(room, "work/a.md", "one\n");
    await expectIndex(room, ["work/a v1 one"]);
    putFile(room, "work/a.md", "two\n");
    await expectIndex(room, ["work/a v2 two"]);
  });

  test("lets go of a room before its folder is moved, and comes back if it stays", async () => {
    const watchesOf = spyOnWatches();
    const room = await watchedRoom();
    const { trash } = app.hall.paths;
    fs.rmSync(trash, { recursive: true, force: true });
    fs.writeFileSync(trash, "");
    await expect(app.call(deleteRoom, { room: room.name })).rejects.toThrow();
    app.faults.length = 0;
    fs.rmSync(trash);
    await expect.poll(() => watchesOf(room).open).toBe(9);

    let openAtMove;
    const hooks = app.hall.contexts.rooms.releaseRoomFolder;
    hooks.push(() => void (openAtMove = watchesOf(room).open));
    onTestFinished(() => void hooks.pop());
    await app.call(deleteRoom, { room: room.name });
    expect(openAtMove).toBe(0);
  });
  test("finds a new file, an edit, a save by rename and a removal", async () => {
    const room = await watchedRoom();
    const file = path.join(room.dir, "new/deep/a.md");
    putFile(room, "new/deep/a.md", "one\n");
    await expectIndex(room, ["new/deep/a v1 one"]);
    fs.writeFileSync(file, "two\n");
    await expectIndex(room, ["new/deep/a v2 two"]);
    fs.writeFileSync(`${file}.tmp`, "three\n");
    fs.renameSync(`${file}.tmp`, file);
    await expectIndex(room, ["new/deep/a v3 three"]);
    fs.rmSync(file);
    await expectIndex(room, []);
  });

  test.each([
    ["emptied", (file) => fs.truncateSync(file)],
    ["moved aside", (file) => fs.renameSync(file, `${file}~`)],
  ])("waits for the text of a file that an editor has %s", async (_, beginSave) => {
    const room = await watchedRoom();
    const read = () => app.call(getMemory, { room: room.name, key: "a" });
    putFile(room, "a.md", "one\n");
    await read();

    // The save begins just as the Hall opens the file, and ends a turn later.
    const file = path.join(room.dir, "a.md");
    const { openSync } = fs;
    const open = vi.spyOn(fs, "openSync").mockImplementation((opened, ...rest) => {
      if (opened !== file) return openSync(opened, ...rest);
      open.mockRestore();
      beginSave(file);
      vi.setSystemTime(fs.statSync(fs.existsSync(file) ? file : room.dir).mtime);
      setImmediate(() => putFile(room, "a.md", "two\n"));
      return openSync(opened, ...rest);
    });
    onTestFinished(() => void vi.useRealTimers());
    fs.utimesSync(file, 0, 0);

    expect(await read()).toMatchObject({ version: 2, content_text: "two" });
  });

  test("follows no link to find a file that has just gone", async () => {
    const room = await watchedRoom();
    await write(app, room, "own/a", "text");
    const [folder, outside] = [path.join(room.dir, "own"), path.join(app.folder.dir, "outside")];
    fs.renameSync(folder, outside);
    fs.symlinkSync(outside, folder);
    putFile({ dir: outside }, "b.md", "makes the folder look busy");
    putFile({ dir: outside }, "a.md", "not the room's");

    await expect(app.call(getMemory, { room: room.name, key: "own/a" })).rejects.toMatchObject({
      status: 404,
    });
  });

  test("finds an edit of the same length that follows the Hall's own write at once", async () => {
    const room = await watchedRoom();
    await write(app, room, "a", "one");
    putFile(room, "a.md", readText(room, "a.md").replace(/one\n$/, "two\n"));
    await expectIndex(room, ["a v2 two"]);
  });

  test("takes a file that stays empty for an empty note", async () => {
    const room = await watchedRoom();
    putFile(room, "a.md", "one\n");
    await expectIndex(room, ["a v1 one"]);
    putFile(room, "a.md", "");
    await expectIndex(room, ["a v2 "]);
  });

  test("counts on from the version of a file that went and came back", async () => {
    const room = await watchedRoom();
    await write(app, room, "a", "agent");
    const text = readText(room, "a.md");
    fs.rmSync(path.join(room.dir, "a.md"));
    await expectIndex(room, []);

    putFile(room, "a.md", text.replace("agent", "person"));
    await expect(write(app, room, "a", "late", { base_version: 1 })).rejects.toMatchObject({
      status: 409,
    });
  });

  test("follows git checkouts that rewrite and remove folders, and watches them again", async () => {
    const room = await watchedRoom();
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], {
        cwd: room.dir,
        env: { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" },
        stdio: "pipe",
      });
    const commit = () => [git("add", "-A"), git("commit", "-m", "Notes")];
    git("init", "-b", "first");
    putFile(room, "old/deep/a.md", "a");
    putFile(room, "work/b.md", "first");
    commit();
    await expectIndex(room, ["old/deep/a v1 a", "work/b v1 first"]);

    git("checkout", "-b", "second");
    git("mv", "old", "new");
    putFile(room, "work/b.md", "second");
    commit();
    await expectIndex(room, ["new/deep/a v1 a", "work/b v2 second"]);
    git("checkout", "first");
    await expectIndex(room, ["old/deep/a v1 a", "work/b v3 first"]);

    git("checkout", "second");
    git("checkout", "first");
    await eventually(() => expect(app.hall.memory.pending).toBe(0));
    putFile(room, "old/deep/c.md", "c");
    await eventually(async () => expect(await indexed(app, room)).toHaveLength(3));
  });

  test("indexes a whole room folder that appears, and one that takes its place", async () => {
    const dir = path.join(app.hall.paths.rooms, "cloned");
    const keys = async () =>
      (await app.hall.db.prisma.memory.findMany({ where: { room: { name: "cloned" } } })).map(
        ({ key }) => key,
      );
    for (const key of ["first", "second"]) {
      const elsewhere = { dir: path.join(app.folder.dir, key) };
      putFile(elsewhere, `${key}.md`, "text");
      if (fs.existsSync(dir)) fs.renameSync(dir, path.join(app.folder.dir, "replaced"));
      fs.renameSync(elsewhere.dir, dir);
      await eventually(async () => expect(await keys()).toEqual([key]));
    }
    putFile({ dir }, "third.md", "text");
    await eventually(async () => expect(await keys()).toHaveLength(2));
  });

  test("starts afresh in a room that is deleted and made again", async () => {
    const room = await watchedRoom();
    await write(app, room, "a", "old");
    await app.call(deleteRoom, { room: room.name });
    await app.call(createRoom, { name: room.name });
    putFile(room, "a.md", "new");
    await expectIndex(room, ["a v1 new"]);
  });

  test("leaves to a rescan an edit that it cannot see", async () => {
    const room = await watchedRoom();
    putFile(room, "a.md", "one");
    const outside = path.join(app.folder.dir, "hard-link.md");
    fs.linkSync(path.join(room.dir, "a.md"), outside);
    await expectIndex(room, ["a v1 one"]);

    fs.writeFileSync(outside, "three");
    app.hall.memory.follow(room).rescan();
    await expectIndex(room, ["a v2 three"]);
  });
});

describe("reindex", () => {
  test("takes names that differ slightly for different memories, and passes over hidden files", async () => {
    const room = await watchedRoom();
    const files = [
      "a_b.md",
      "a-b.md",
      "a b.md",
      "🐘.md",
      "LOUD.MD",
      ".git/x.md",
      ".#a.md",
      "a.md~",
    ];
    for (const file of files) putFile(room, file, "text");

    const report = await app.call(reindexRoom, { room: room.name });
    expect(report.indexed + report.skipped).toBe(5);
    expect((await indexed(app, room)).map(({ key }) => key)).toEqual([
      "LOUD",
      "a b",
      "a-b",
      "a_b",
      "🐘",
    ]);
    expect((await published(app, room, "index_progress")).at(-1)).toMatchObject({
      done: 5,
      total: 5,
    });
  });

  test("names each bad file, changes none, and indexes the rest", async () => {
    const room = await watchedRoom();
    const files = {
      "colon.md": "---\ntitle: DB: pick\ntags: [db]\n---\nBody\n",
      "star.md": "---\ntitle: *x*\n---\nBody\n",
      "image.md": Buffer.from("89504e470d0a1a0a0000000d494844520000000100000001080600", "hex"),
      "huge.md": "x".repeat(1024 * 1024 + 1),
      "escapes.md":
        '---\ntitle: "a\\0b\\ud800"\nversion: 99999999999\ncreated_at: 2026-13-45\n---\nBody\0',
    };
    for (const [file, content] of Object.entries(files)) putFile(room, file, content);

    const report = await app.call(reindexRoom, { room: room.name });
    expect(report.errors).toBe(2);
    expect(report.warnings.map(({ file }) => file).sort()).toEqual([
      "colon.md",
      "huge.md",
      "image.md",
      "star.md",
    ]);
    expect(app.logged).toContainEqual(expect.stringContaining("colon.md"));
    expect(await indexed(app, room)).toMatchObject([
      {
        title: "DB: pick",
        tags: ["db"],
        content_text: "Body",
        warning: expect.stringContaining("colon.md"),
      },
      { key: "escapes", version: 1 },
      { title: "*x*", content_text: "Body" },
    ]);
    for (const [file, content] of Object.entries(files)) {
      expect(readBytes(room, file).equals(Buffer.from(content))).toBe(true);
    }
  });

  test("neither lowers a version nor counts a change of line ends as one", async () => {
    const room = await watchedRoom();
    await write(app, room, "a", "one");
    const edited = readText(room, "a.md").replace("one", "two");
    for (const text of [edited, edited, edited.replaceAll("\n", "\r\n")]) {
      putFile(room, "a.md", text);
      await app.call(reindexRoom, { room: room.name });
      expect(await indexed(app, room)).toMatchObject([{ version: 2, updated_by: "filesystem" }]);
    }
  });
});

describe("a start", () => {
  test("with the database deleted brings memory and the plan back, and base_hash still holds", async () => {
    const room = await app.newRoom();
    await write(app, room, "plan/tasks", "- [ ] one");
    await write(app, room, "a", "first");
    const { id, ...kept } = await write(app, room, "a", { choice: "pg" }, { tags: ["db"] });
    const stale = await write(app, room, "b", "agent");

    await app.restart(async (folder) => {
      putFile(room, "b.md", readText(room, "b.md").replace("agent", "person"));
      await folder.deleteDatabase();
    });
    expect(await indexed(app, room)).toMatchObject([kept, { content_text: "person" }, {}]);
    expect(await app.call(getPlan, { room: room.name })).toMatchObject({ open_count: 1 });
    await expect(
      write(app, room, "b", "late", { base_hash: stale.content_hash }),
    ).rejects.toMatchObject({ status: 409 });
    await write(app, room, "a", "next", { base_hash: kept.content_hash });
  });

  test("takes back a batch that never finished, but not what a person has written since", async () => {
    const room = { name: "crashed", dir: path.join(app.hall.paths.rooms, "crashed") };
    await app.restart(async () => {
      putFile(room, "old.md", "before");
      const batch = ["old", "log/new", "edited"].map((key) => ({
        key,
        file: `${key}.md`,
        bytes: Buffer.from("from the batch"),
        before: key === "old" ? Buffer.from("before") : undefined,
      }));
      await new Promise((reachCommit) => {
        void replaceFiles(room.dir, batch, () => new Promise(() => reachCommit(undefined)));
      });
      putFile(room, "edited.md", "by a person");
    });

    await expect(app.call(getMemory, { room: room.name, key: "log/new" })).rejects.toMatchObject({
      status: 404,
    });
    await expectIndex(room, ["edited v1 by a person", "old v1 before"]);
    expect(listFiles(room)).toEqual(["edited.md", "old.md"]);
  });
});
