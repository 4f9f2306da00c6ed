import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { cp, statfs, writeFile } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { deleteMemory, listMemories, writeMemories } from "@/lib/modules/memory/contract";
import { listMessages, postMessage } from "@/lib/modules/messages/contract";
import type { Room } from "@/lib/modules/rooms";
import { StartError } from "@/lib/platform/errors/hall-error";
import { makeDataFolder } from "@/lib/testing/data-folder";
import { TestHall } from "@/lib/testing/use-hall";

const KB = 1024;
const succeeds = (command: string, ...args: string[]) => spawnSync(command, args).status === 0;

const app = new TestHall({});
const write = (room: Room, notes: Record<string, string>) => {
  const items = Object.entries(notes).map(([key, value]) => ({ key, value, created_by: "ann" }));
  return app.call(writeMemories, { room: room.name, items });
};
const post = (room: Room, content: string) =>
  app.call(postMessage, { room: room.name, sender_handle: "ann", content });
const posted = async (room: Room) =>
  (await app.call(listMessages, { room: room.name })).messages.map(({ content }) => content);
const filesOf = (room: Room) =>
  readdirSync(room.dir, { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => [name, readFileSync(path.join(room.dir, name), "utf8")]);
const refusal = (cause: RegExp) => ({ status: 507, message: expect.stringMatching(cause) });

/** Mounting takes root, and not every container allows it. */
const disk = mkdtempSync(path.join(os.tmpdir(), "mycelium-disk-"));
const hasDisk = succeeds("mount", "-t", "tmpfs", "-o", "size=160m", "tmpfs", disk);

beforeAll(async () => {
  const { dir, ...folder } = await makeDataFolder(null);
  await cp(dir, disk, { recursive: true });
  await folder.remove();
  app.folder = { ...folder, dir: disk, env: { ...folder.env, MYCELIUM_DATA_DIR: disk } };
  await app.open();
});

afterAll(async () => {
  await app.hall.close().finally(() => hasDisk && execFileSync("umount", ["--lazy", disk]));
  rmSync(disk, { recursive: true });
  expect(app.faults).toEqual([]);
});

/** A limit on this process stands in for a full disk where none can be mounted. */
describe.runIf(succeeds("prlimit", "--version"))("where files cannot grow", () => {
  function limitFiles(bytes: number | "unlimited") {
    execFileSync("prlimit", [`--pid=${process.pid}`, `--fsize=${bytes}:`]);
  }

  test("a write that is cut short leaves the old file, and a commit that fails is no success", async () => {
    const room = await app.newRoom();
    await write(room, { note: "The old text." });
    const before = filesOf(room);
    onTestFinished(() => limitFiles("unlimited"));

    limitFiles(8 * KB);
    await expect(write(room, { note: "new ".repeat(20 * KB) })).rejects.toMatchObject(
      refusal(/larger than|too large/),
    );
    await expect(post(room, "refused")).rejects.toMatchObject(refusal(/File too large/));
    limitFiles("unlimited");

    await expect.poll(() => post(room, "stored")).toBeDefined();
    expect(await posted(room)).toEqual(["stored"]);
    expect(filesOf(room)).toEqual(before);
  });
});

describe.runIf(hasDisk)("on a real disk", () => {
  const filler = path.join(disk, "filler");
  const freeSpace = () => rmSync(filler, { force: true });

  async function fillDisk(leaving = 0) {
    onTestFinished(freeSpace);
    const { bavail, bsize } = await statfs(disk);
    await writeFile(filler, Buffer.alloc(bavail * bsize - leaving)).catch(() => {});
  }

  test("that is nearly full, a memory and a batch are refused whole", async () => {
    const room = await app.newRoom();
    await write(room, { note: "The old text." });
    const before = filesOf(room);
    const large = "new ".repeat(50 * KB);

    await fillDisk(64 * KB);
    for (const notes of [{ note: large }, { note: "Fits.", large }] as Record<string, string>[]) {
      await expect(write(room, notes)).rejects.toMatchObject(refusal(/disk is full/));
    }

    expect(filesOf(room)).toEqual(before);
    freeSpace();
    expect(await write(room, { note: large })).toMatchObject([{ version: 2 }]);
  });

  test("that halts the database, calls name the cause until there is space again", async () => {
    const room = await app.newRoom();
    await post(room, "before");
    const useUpLog = () =>
      app.hall.db.prisma.$executeRaw`
        SELECT pg_logical_emit_message(true, 'filler', repeat('x', 40000000))`;

    await fillDisk();
    await expect(useUpLog()).rejects.toThrow();
    await expect(post(room, "refused")).rejects.toMatchObject(refusal(/disk is full/));
    freeSpace();

    await post(room, "after");
    expect(await posted(room)).toEqual(["after", "before"]);
  });

  test("whose rooms are read-only, they can be read, and a change names the cause", async () => {
    const room = await app.newRoom();
    await write(room, { note: "The old text." });
    execFileSync("mount", ["--bind", "-o", "ro", room.dir, room.dir]);

    const readOnly = refusal(/read-only/);
    await expect(write(room, { note: "New." })).rejects.toMatchObject(readOnly);
    await expect(app.call(deleteMemory, { room: room.name, key: "note" })).rejects.toMatchObject(
      readOnly,
    );
    expect(await app.call(listMemories, { room: room.name })).toMatchObject([{ version: 1 }]);

    execFileSync("umount", [room.dir]);
    expect(await write(room, { note: "New." })).toMatchObject([{ version: 2 }]);
  });

  test("that is full or read-only, a start is refused by its cause and harms nothing", async () => {
    const room = await app.newRoom();
    await post(room, "before");
    const expectRefused = async (cause: RegExp) => {
      const error = await app.open().catch((error) => error);
      expect(error).toBeInstanceOf(StartError);
      expect(error.message).toMatch(cause);
    };

    await app.restart(async () => {
      execFileSync("mount", ["--bind", "-o", "ro", disk, disk]);
      await expectRefused(/read-only/).finally(() => execFileSync("umount", [disk]));
      await fillDisk();
      await expectRefused(/disk is full/);
      freeSpace();
    });

    expect(await posted(room)).toEqual(["before"]);
  });
});
