import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { writeFile } from "node:fs/promises";
import path from "node:path";
import { Readable } from "node:stream";
import { describe, expect, onTestFinished, test } from "vitest";
import { getMemory, writeMemories } from "@/lib/modules/memory/contract";
import { listMessages, postMessage } from "@/lib/modules/messages/contract";
import { addTask, claimTask, getPlan } from "@/lib/modules/plan/contract";
import { withRoomFiles } from "@/lib/modules/rooms";
import { listRooms } from "@/lib/modules/rooms/contract";
import { searchMemories } from "@/lib/modules/search/contract";
import { createInvite, spawnSession } from "@/lib/modules/sessions/contract";
import { NEEDS } from "@/lib/modules/sessions/table/testing/party";
import { Team } from "@/lib/modules/sessions/testing/team";
import { resolvePaths } from "@/lib/platform/config/paths";
import { readMigrations } from "@/lib/platform/db/migrate";
import { POSTGRES_MAJOR } from "@/lib/platform/db/pglite";
import { makeDataFolder, POSTGRES_URL } from "@/lib/testing/data-folder";
import { TestHall, useHall } from "@/lib/testing/use-hall";
import { ROOT } from "@/scripts/lib/run.mjs";
import { readSchema } from "@/scripts/lib/schema-drift.mjs";
import { loadTables } from "./load-tables";
import { backUp, readManifest, restore } from "./offline";
import { backUpHall } from "./operations";
import { borrowStore, openStore } from "./store";
import { RoomsSwap } from "./swap-rooms";
import { LEFT_OUT } from "./tables";
import { entriesOf, tarOf } from "./testing/make-archive";
import { readTree } from "./testing/read-tree";
import { unpack } from "./unpack";

const app = useHall();
const migrations = await readMigrations(ROOT);
const newFile = () => path.join(app.folder.dir, `${randomUUID()}.tar.gz`);

async function download(from = app) {
  const file = newFile();
  await writeFile(file, (await from.call(backUpHall, {})).body as never);
  return file;
}

function save(archive: Buffer) {
  const file = newFile();
  fs.writeFileSync(file, archive);
  return file;
}

/** Every row, but for the columns that say how far the index has got with a file. */
async function readRows({ hall }: TestHall, tables: string[]) {
  const rows = tables.map(async (table) => {
    const query = `SELECT (to_jsonb(t.*) - 'stamp' - 'is_embedded')::text AS row FROM "${table}" t`;
    const found = await borrowStore(hall.db).sql.query<{ row: string }>(query);
    return [table, found.map(({ row }) => JSON.parse(row)).toSorted(byJson)];
  });
  return Object.fromEntries(await Promise.all(rows));
}

const byJson = (a: object, b: object) => JSON.stringify(a).localeCompare(JSON.stringify(b));

test("every table of the schema is in a backup, or on the list of those left out", async () => {
  const schema = readSchema()
    .map(({ content }) => content)
    .join("\n");
  const models = [...schema.matchAll(/^model (\w+) \{[^]*?^\}/gm)];
  const tables = models.map(([model, name]) => /@@map\("(\w+)"\)/.exec(model)?.[1] ?? name);

  const saved = (await readManifest(await download())).tables.map(({ name }) => name);

  expect([...saved, ...Object.keys(LEFT_OUT)].toSorted()).toEqual(tables.toSorted());
});

test("a backup waits for a write that is under way, and takes all of it", async () => {
  const room = await app.newRoom();
  const draft = path.join(app.hall.paths.state, "backup-work/current/draft/rooms", room.name);
  const put = (name: string) => fs.writeFileSync(path.join(room.dir, name), name);
  put("withdrawn.txt");

  let backup: Promise<string>;
  await withRoomFiles(app.hall, room, async () => {
    backup = download();
    await expect.poll(() => fs.existsSync(path.join(draft, "withdrawn.txt"))).toBe(true);
    await expect(download()).rejects.toThrow("under way");
    fs.rmSync(path.join(room.dir, "withdrawn.txt"));
    put("late.txt");
  });

  const files = (await readManifest(await backup!)).files.map((file) => file.path);
  expect(files.filter((file) => file.endsWith(".txt"))).toEqual([`rooms/${room.name}/late.txt`]);
});

test("another Hall, on the embedded database, carries on from a backup, and hands it back", async () => {
  const { name: room, dir } = await app.newRoom();
  const items = [{ key: "context/pets", value: "The puppy barks.\u2028", created_by: "ana" }];
  await app.call(writeMemories, { room, items });
  fs.appendFileSync(path.join(dir, "context/pets.md"), "\r\nEdited by hand, with a wombat.");
  expect(await app.call(getMemory, { room, key: "context/pets" })).toMatchObject({ version: 2 });
  fs.writeFileSync(path.join(dir, `${"图".repeat(70)}.bin`), Buffer.from([0, 255, 13, 10]));
  const { id } = await app.call(addTask, { room, text: "Walk the dog" });
  await app.call(claimTask, { room, id, handle: "ana" });
  await app.call(postMessage, { room, sender_handle: "ana", content: 'A "line"\n\\N 🍄' });
  const team = new Team(app, room);
  await team.open();
  await team.reply("planner", "accept");
  const party = (await app.newRoom()).name;
  await app.call(spawnSession, { room: party, topic: "Party", needs: NEEDS });
  await app.call(createInvite, { room: party });

  // A claim is renewed a moment after its holder's call, and a stop does that at once.
  await app.restart();
  const file = await download();
  const lasting = ["rooms", "memories", "claims", "messages", "sessions", "seats", "invites"];
  const rows = await readRows(app, lasting);
  const other = new TestHall({ DATABASE_URL: undefined });
  other.folder = await makeDataFolder(null);
  onTestFinished(() => other.folder.remove());
  expect(await restore(ROOT, other.folder.env, file, false)).toMatchObject({ kept_in: null });
  await other.open();

  expect(readTree(other.hall.paths.rooms)).toEqual(readTree(app.hall.paths.rooms));
  expect(await readRows(other, lasting)).toEqual(rows);
  const found = await other.call(searchMemories, { room, query: "wombat", mode: "keyword" });
  expect(found.results).toHaveLength(1);
  expect(await other.hall.db.prisma.passage.count()).toBeLessThanOrEqual(
    await other.hall.db.prisma.memory.count({ where: { isEmbedded: true } }),
  );
  const resumed = new Team(other, room);
  await resumed.reply("reviewer", "accept");
  await resumed.consensus("planner");
  await other.call(postMessage, { room, sender_handle: "bo", content: "Moved" });
  await other.hall.close();

  const back = newFile();
  await backUp(ROOT, other.folder.env, back);
  const replaced = readTree(app.hall.paths.rooms);
  await app.restart(async ({ env }) => {
    const { kept_in } = await restore(ROOT, env, back, true);
    expect(readTree(path.join(kept_in!, "rooms"))).toEqual(replaced);
    expect((await readManifest(path.join(kept_in!, "backup.tar.gz"))).rooms).toContain(room);
  });
  expect((await app.call(listMessages, { room })).messages[0].content).toBe("Moved");
  expect((await app.call(getPlan, { room })).tasks[0]).toMatchObject({ claimed_by: "ana" });
  expect(other.faults).toEqual([]);
});

describe("a restore that does not finish", () => {
  test("changes nothing, whether it is refused, fails on a row or is killed amid the swap", async () => {
    const { paths } = app.hall;
    const before = [readTree(paths.rooms), await readRows(app, ["rooms", "messages"])];
    const badRow = save(tarOf(entriesOf(migrations, { rooms: [{ id: "no uuid" }] })));

    await app.restart(async ({ env }) => {
      await expect(restore(ROOT, env, badRow, false)).rejects.toThrow("already holds rooms");
      await expect(restore(ROOT, env, badRow, true)).rejects.toThrow("do not fit");

      const incoming = path.join(app.folder.dir, "incoming");
      fs.mkdirSync(path.join(incoming, "stranger"), { recursive: true });
      await new RoomsSwap(paths).begin("never-committed", incoming);
      expect(fs.readdirSync(paths.rooms)).toEqual([".restoring", "stranger"]);
    });

    expect([readTree(paths.rooms), await readRows(app, ["rooms", "messages"])]).toEqual(before);
  });

  test("is refused while a server runs on the database", async () => {
    await expect(restore(ROOT, app.folder.env, await download(), true)).rejects.toThrow(
      POSTGRES_URL ? "Another server is running" : "already running",
    );
  });
});

test("a backup of the first schema is carried through every later migration", async () => {
  const rooms = [{ id: randomUUID(), name: "old", description: "a", created_at: "2026-01-01" }];
  const archive = tarOf(entriesOf(migrations.slice(0, 1), { rooms }));
  const later = {
    name: "99999999999999_later",
    checksum: "later",
    sql: "ALTER TABLE rooms RENAME description TO about; UPDATE rooms SET about = about || 'b'",
  };
  const { paths, settings } = app.hall;

  await app.restart(async ({ env, dir }) => {
    const store = await openStore({ paths, databaseUrl: settings.database.url, migrations });
    const folder = path.join(dir, "unpacked");
    const manifest = await unpack(Readable.from([archive]), folder, migrations);
    await store.sql.exec("BEGIN");
    await loadTables(store.sql, [...migrations, later], manifest, folder);
    expect(await store.sql.query("SELECT about FROM rooms")).toEqual([{ about: "ab" }]);
    await store.close();

    await restore(ROOT, env, save(archive), true);
  });

  expect(await app.call(listRooms, {})).toMatchObject([{ name: "old", description: "a" }]);
});

test.each([
  ["mycelium-migrations.txt", "99999999999999_later\n"],
  ["PG_VERSION", `${POSTGRES_MAJOR + 1}\n`],
])("an embedded database whose %s is newer is refused to the byte", async (name, text) => {
  const folder = await makeDataFolder(null);
  onTestFinished(() => folder.remove());
  const db = path.join(resolvePaths(ROOT, folder.env, app.hall.settings).state, "db");
  expect(fs.readFileSync(path.join(db, "PG_VERSION"), "utf8")).toBe(`${POSTGRES_MAJOR}\n`);
  fs.writeFileSync(path.join(db, name), text);
  const before = readTree(db);

  const newer = Object.assign(new TestHall({}), { folder });
  await expect(newer.open()).rejects.toThrow("newer than this one");
  const sound = save(tarOf(entriesOf(migrations)));
  await expect(restore(ROOT, folder.env, sound, true)).rejects.toThrow("newer than this one");

  expect(readTree(db)).toEqual(before);
});
