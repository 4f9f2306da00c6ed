import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { buildSync } from "esbuild";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createToken, revokeToken } from "@/lib/modules/access/contract";
import { getMemory, purgeHistory } from "@/lib/modules/memory/contract";
import { eventually, write } from "@/lib/modules/memory/testing/room-files";
import { listMessages, postMessage } from "@/lib/modules/messages/contract";
import { deleteRoom } from "@/lib/modules/rooms/contract";
import { searchMemories } from "@/lib/modules/search/contract";
import { readHead } from "@/lib/platform/bus/log";
import { makeDataFolder } from "@/lib/testing/data-folder";
import { TestHall } from "@/lib/testing/use-hall";
import { ROOT } from "@/scripts/lib/run.mjs";
import { readManifest, recover, restore } from "./offline";
import { findSurplus, listSnapshots, SnapshotService, takeSnapshot } from "./snapshots";

const app = new TestHall({ MYCELIUM_RETENTION_SNAPSHOTS: "7" });
const inHall = (...parts) => path.join(app.folder.dir, "hall", ...parts);
const post = (room, content) =>
  app.call(postMessage, { room: room.name, sender_handle: "planner", content });

const BEHIND = ["pg_wal", "global/pg_control"];

let room, kept, revoked, lastId, files;

/** A Hall that went on for a while after its snapshot, and then stopped. */
beforeAll(async () => {
  app.folder = await makeDataFolder(null);
  fs.mkdirSync(inHall("backup-work", "current"), { recursive: true });
  for (const part of BEHIND)
    fs.cpSync(inHall("db", part), inHall("old", part), { recursive: true });
  await app.open();
  const { prisma } = app.hall.db;

  room = await app.newRoom();
  const doomed = await app.newRoom();
  await write(app, room, "notes/old", "We chose PostgreSQL.");
  await post(room, "before");
  await post(doomed, "in a room that will be deleted");
  kept = await app.call(createToken, { handle: "planner" });
  revoked = await app.call(createToken, { handle: "leaver" });
  await seatGuest(prisma);

  const service = new SnapshotService(app.hall);
  await eventually(async () => {
    await service.takeIfDue();
    expect(await listSnapshots(app.hall.paths)).toHaveLength(1);
  });
  await service.takeIfDue();

  // A purge has the snapshots replaced, since they hold what it erased.
  const [tainted] = await listSnapshots(app.hall.paths);
  await app.call(purgeHistory, { room: room.name, key: "notes/old" });
  await eventually(() => expect(fs.existsSync(tainted.file)).toBe(false));

  await write(app, room, "notes/old", "We chose SQLite after all.");
  await write(app, room, "notes/new", "Written after the snapshot.");
  await post(room, "after");
  await app.call(revokeToken, { id: revoked.id });
  await app.call(deleteRoom, { room: doomed.name });
  lastId = await readHead(prisma);

  const [paths] = await prisma.$queryRaw`
    SELECT pg_relation_filepath('messages') AS "table", pg_relation_filepath('rooms_name_key') AS index`;
  files = paths;
  await app.hall.close();
  fs.cpSync(inHall("db"), inHall("sound"), { recursive: true });
});

afterAll(() => app.folder.remove());

async function seatGuest(prisma) {
  const [id, now] = [crypto.randomUUID(), new Date()];
  const session = { id, roomId: room.id, shortId: "abc", data: "{}", state: "failed", round: 0 };
  await prisma.session.create({ data: { ...session, createdAt: now } });
  await prisma.seat.create({
    data: { sessionId: id, handle: "Ana", keyHash: "k", cookieHash: "c", preferences: "private" },
  });
  await prisma.vault.create({
    data: { tableId: id, handle: "Ana", data: "private", expiresAt: new Date(+now + 3_600_000) },
  });
}

function damage(harm) {
  fs.rmSync(inHall("db"), { recursive: true, force: true });
  fs.cpSync(inHall("sound"), inHall("db"), { recursive: true });
  harm((file) => inHall("db", file));
}

function loseEndOfWal(at) {
  fs.cpSync(inHall("old"), at(""), { recursive: true });
  fs.writeFileSync(at("postmaster.pid"), "");
}

function scribble(file, at) {
  fs.writeFileSync(file, fs.readFileSync(file).fill("?", at, at + 100));
}

test("a start clears what a killed backup left, and one snapshot is taken in a day", async () => {
  expect(fs.readdirSync(inHall("backup-work"))).toEqual(["lock"]);
  expect(await listSnapshots(app.hall.paths)).toHaveLength(1);
});

test("a sound database is not rolled back unasked, nor is a snapshot taken for a backup", async () => {
  const [{ file }] = await listSnapshots(app.hall.paths);

  await expect(recover(ROOT, app.folder.env, false)).rejects.toThrow("Nothing was changed");
  await expect(restore(ROOT, app.folder.env, file, true)).rejects.toThrow("it is a snapshot");
  expect((await readManifest(file)).tables).toContainEqual({ name: "vaults", rows: 0 });
});

test.each([
  ["no PG_VERSION", (at) => fs.rmSync(at("PG_VERSION")), "PG_VERSION"],
  ["an empty control file", (at) => fs.truncateSync(at("global/pg_control")), "pg_control"],
  ["no WAL", (at) => fs.rmSync(at("pg_wal"), { recursive: true }), "pg_wal"],
  ["an emptied table", (at) => fs.truncateSync(at(files.table)), "could not read"],
  ["a lost index", (at) => fs.rmSync(at(files.index)), "could not open"],
  ["an older WAL", loseEndOfWal, "ahead of"],
  ["a torn page", (at) => scribble(at(files.table), 8000), "invalid page"],
])("a database with %s ends the start with the cause and one command", async (_, harm, cause) => {
  damage(harm);

  await expect(app.open()).rejects.toThrow(new RegExp(`damaged: .*${cause}.*mycelium recover$`));
});

describe("recovering", () => {
  let report;

  beforeAll(async () => {
    damage((at) => scribble(at(files.table), 8000));
    fs.writeFileSync(inHall("snapshots", "2999-01-01T000000.000Z.tar.gz"), "cut short");
    report = await recover(ROOT, app.folder.env, false);
    await app.open();
    return () => app.hall.close();
  });

  test("keeps the damaged database, and says what came back", () => {
    expect(report).toMatchObject({
      fault: expect.stringContaining("invalid page"),
      passed_over: [expect.stringContaining("2999")],
      rooms: 1,
      messages: 1,
      revoked_tokens: ["leaver"],
    });
    expect(fs.readFileSync(path.join(report.kept_in, files.table), "latin1")).toContain("????");
  });

  test("has the files as they are now, and the rest as of the snapshot", async () => {
    const { messages } = await app.call(listMessages, { room: room.name });
    expect(messages.map(({ content }) => content)).toEqual(["before"]);
    expect(await app.call(getMemory, { room: room.name, key: "notes/old" })).toMatchObject({
      version: 2,
      content_text: "We chose SQLite after all.",
    });
    const search = { room: room.name, query: "snapshot", mode: "keyword" };
    await eventually(async () => expect((await app.call(searchMemories, search)).total).toBe(1));

    const { id } = await app.hall.db.prisma.logEntry.findFirst({ orderBy: { id: "desc" } });
    expect(Number(id)).toBeGreaterThan(lastId + 1000);
  });

  test("revives no revoked token and no vault", async () => {
    const { access, db } = app.hall;

    expect(await access.grantFor(kept.token)).toMatchObject({ handle: "planner" });
    expect(await access.grantFor(revoked.token)).toBeUndefined();
    expect(await db.prisma.vault.count()).toBe(0);
    expect(await db.prisma.seat.findFirst()).toMatchObject({ handle: "Ana", preferences: null });
  });

  test("leaves a Hall that rotates its snapshots", async () => {
    fs.rmSync(report.passed_over[0]);
    Object.assign(app.hall.settings.retention, { snapshots: 2 });

    await takeSnapshot(app.hall);
    await takeSnapshot(app.hall);

    const times = (await listSnapshots(app.hall.paths)).map(({ takenAt }) => takenAt.toISOString());
    expect(times).toHaveLength(2);
    expect(times).not.toContain(report.snapshot_at);
  });
});

test("snapshots are bounded in size, but for the newest", () => {
  const ofSizes = (...megabytes) => megabytes.map((size) => ({ bytes: size * 2 ** 20 }));

  expect(findSurplus(ofSizes(200, 200, 199, 1), 7)).toEqual(ofSizes(199, 1));
  expect(findSurplus(ofSizes(900, 1), 7)).toEqual(ofSizes(1));
});

test("a database that spins is ended, with its last words", async () => {
  const contents = `
    import { Watchdog } from "./lib/platform/db/watchdog";
    new Watchdog("It stalled.", process.argv[1], 5).watch(3);
    for (;;);`;
  const options = { stdin: { contents, resolveDir: ROOT }, platform: "node", bundle: true };
  const [{ text }] = buildSync({ ...options, write: false }).outputFiles;

  const child = spawn(process.execPath, ["-e", text, inHall("stalled")]);
  const [[words]] = await Promise.all([once(child.stderr, "data"), once(child, "close")]);

  expect(String(words)).toBe("It stalled.\n");
  expect(fs.readFileSync(inHall("stalled"), "utf8")).toBe("It stalled.");
});
