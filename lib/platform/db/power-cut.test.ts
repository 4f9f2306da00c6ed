import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import path from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { createToken } from "@/lib/modules/access/contract";
import { postMessage } from "@/lib/modules/messages/contract";
import { makeDataFolder } from "@/lib/testing/data-folder";
import { TestHall } from "@/lib/testing/use-hall";
import { readMigrations } from "./migrate";
import { openUnmigrated } from "./pglite";
import { ROOT } from "@/scripts/lib/run.mjs";

/** By inode: what each write to the database has overwritten since its file was last flushed. */
const unflushed = new Map();
let flushes = 0;
let failure;

beforeAll(() => {
  const { writeSync, fdatasync } = fs;
  const writesTo = (fd) => {
    const { ino } = fs.fstatSync(fd);
    return unflushed.get(ino) ?? unflushed.set(ino, []).get(ino);
  };
  vi.spyOn(fs, "writeSync").mockImplementation((fd, data, offset, length, position) => {
    if (data instanceof Int8Array) {
      const before = Buffer.alloc(length);
      try {
        fs.readSync(fd, before, 0, length, position);
      } catch {
        // A file that is open only for writing is a new one.
      }
      writesTo(fd).push({ before, position });
    }
    return writeSync(fd, data, offset, length, position);
  });
  for (const name of ["fsyncSync", "fdatasyncSync"]) {
    vi.spyOn(fs, name).mockImplementation((fd) => void writesTo(fd).splice(0));
  }
  vi.spyOn(fs, "fdatasync").mockImplementation((fd, done) => {
    const writes = writesTo(fd);
    const covered = new Set(writes);
    flushes += 1;
    fdatasync(fd, () => {
      while (!failure && covered.has(writes[0])) writes.shift();
      done(failure);
    });
  });
  syncBuiltinESMExports();
});

afterAll(() => {
  vi.restoreAllMocks();
  syncBuiltinESMExports();
});

async function openHall(fsync) {
  const app = new TestHall({ MYCELIUM_DATABASE_FSYNC: String(fsync) });
  app.folder = await makeDataFolder(null);
  unflushed.clear();
  await app.open();
  onTestFinished(() => app.hall.close().finally(() => app.folder.remove()));
  return app;
}

/** Opens the database as a power cut now would leave it, with every unflushed write undone. */
async function cutPower(app) {
  const [live, copy] = [path.join(app.folder.dir, "hall", "db"), path.join(app.folder.dir, "cut")];
  fs.cpSync(live, copy, { recursive: true });
  for (const name of fs.readdirSync(live, { recursive: true })) {
    const writes = unflushed.get(fs.statSync(path.join(live, name)).ino) ?? [];
    for (const { before, position } of writes.toReversed()) {
      const fd = fs.openSync(path.join(copy, name), "r+");
      fs.writeSync(fd, before, 0, before.length, position);
      fs.closeSync(fd);
    }
  }
  const pglite = await openUnmigrated(copy, await readMigrations(ROOT), { fsync: false });
  onTestFinished(() => pglite.close());
  return async (table) => (await pglite.query(`SELECT FROM ${table}`)).rows.length;
}

const post = (app, room) =>
  app.call(postMessage, { room: room.name, sender_handle: "planner", content: "Done." });

test("all that was acknowledged survives a power cut, and writers share their flushes", async () => {
  const app = await openHall(true);
  const room = await app.newRoom();

  flushes = 0;
  await Promise.all(Array.from({ length: 40 }, () => post(app, room)));
  expect(flushes).toBeLessThan(20);
  // This one is no commit of the bus's.
  await app.call(createToken, { handle: "planner" });

  const count = await cutPower(app);
  expect([await count("messages"), await count("tokens")]).toEqual([40, 1]);
});

test("without flushing, the same cut loses it", async () => {
  const app = await openHall(false);

  await post(app, await app.newRoom());

  expect(await (await cutPower(app))("messages")).toBe(0);
});

test("no file changes ahead of the WAL, and a flush that fails is not acknowledged", async () => {
  const app = await openHall(true);
  const room = await app.newRoom();
  const run = (sql) => app.hall.db.prisma.$executeRawUnsafe(sql);
  await run("CREATE TABLE scratch AS SELECT generate_series(1, 100) AS n");
  await run("CHECKPOINT");

  // Nobody waits for this commit, after which PostgreSQL empties the table's file.
  await run("DROP TABLE scratch");
  await expect((await cutPower(app))("scratch")).rejects.toThrow("does not exist");

  failure = Object.assign(new Error("i/o error"), { code: "EIO" });
  await expect(post(app, room)).rejects.toMatchObject({ status: 503 });
  failure = undefined;
  await post(app, room);
  expect(app.logged).toContainEqual(expect.stringContaining("is running again"));
});

test("the WAL stays bounded while the Hall runs", async () => {
  const app = await openHall(false);
  const wal = path.join(app.folder.dir, "hall", "db", "pg_wal");
  const segments = () => fs.readdirSync(wal).filter((name) => name.length === 24).length;

  for (let segment = 0; segment < 14; segment++) {
    await app.newRoom();
    await app.hall.db.prisma.$executeRaw`SELECT pg_switch_wal()`;
    unflushed.clear();
    expect(segments()).toBeLessThanOrEqual(8);
  }
});
