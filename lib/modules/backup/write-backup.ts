import { createHash } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { listRoomFolders, withRoomFiles, withRoomList } from "@/lib/modules/rooms";
import { readHistory } from "@/lib/platform/db/migrate";
import { type Manifest, MANIFEST_FILE, THIS_VERSION } from "./manifest";
import { PinnedTables } from "./pinned-tables";
import { RoomsCopy } from "./rooms-copy";
import type { Site, Store } from "./store";
import { findTables, LEFT_OUT, readSequences, tableFile } from "./tables";

const READ_BYTES = 256 * 1024;

export interface Destination {
  readonly file: string;
  /** A folder for the parts, which is made and removed. */
  readonly draft: string;
  readonly signal?: AbortSignal;
}

/** Writes the rooms and the database, as they were at one instant, to an archive. */
export function writeBackup(site: Site, store: Store, to: Destination): Promise<Manifest> {
  return writeArchive(site, store, to, async (tables) => {
    const copy = new RoomsCopy(site.paths.rooms, path.join(to.draft, "rooms"));
    await copy.update(to.signal);
    return whileRoomsAreStill(site, store, async (rooms) => {
      await copy.update(to.signal);
      const pinned = await PinnedTables.pin(store, tables);
      return { pinned, files: copy.files, contents: { rooms, left_out: copy.leftOut } };
    });
  });
}

/** What can be erased or signed out of must not outlive that in a snapshot, so none holds it. */
const WITHHELD = {
  logins: "DELETE FROM $table",
  vaults: "DELETE FROM $table",
  seats:
    "UPDATE $table SET preferences = NULL, suggested_offer = NULL WHERE cookie_hash IS NOT NULL",
};

/** Writes the embedded database alone. The rooms' files are the truth, and never go back with it. */
export function writeSnapshot(site: Site, store: Store, to: Destination): Promise<Manifest> {
  return writeArchive(site, store, to, async (tables) => {
    const pinned = await PinnedTables.pin(store, tables);
    for (const [table, change] of Object.entries(WITHHELD)) await pinned.changeCopy(table, change);
    return { pinned, files: [], contents: { is_snapshot: true, rooms: [], left_out: [] } };
  });
}

/** One instant of the Hall: its tables, and the files that were copied to the draft's `rooms/`. */
type Capture = (tables: readonly string[]) => Promise<{
  pinned: PinnedTables;
  files: readonly string[];
  contents: Pick<Manifest, "is_snapshot" | "rooms" | "left_out">;
}>;

async function writeArchive(
  site: Site,
  store: Store,
  { file, draft, signal }: Destination,
  capture: Capture,
): Promise<Manifest> {
  for (const part of ["tables", "rooms"]) await mkdir(path.join(draft, part), { recursive: true });
  // A backup and a snapshot would pin their copies under the same names.
  const manifest = await store.withLock("archive", () =>
    gather(site, store, { draft, signal }, capture),
  );
  await writeFile(path.join(draft, MANIFEST_FILE), `${JSON.stringify(manifest, null, 2)}\n`);

  const { create } = await import("tar");
  const options = { cwd: draft, portable: true, strict: true, maxReadSize: READ_BYTES };
  // The manifest comes first, so that a reader can refuse a newer backup before the rest.
  const entries = create(options, [MANIFEST_FILE, "tables", "rooms"]);
  const archive = createWriteStream(file, { mode: 0o600, flush: true });
  await pipeline(entries, createGzip(), archive, { signal });
  await rm(draft, { recursive: true });
  return manifest;
}

async function gather(
  site: Site,
  store: Store,
  { draft, signal }: Omit<Destination, "file">,
  capture: Capture,
): Promise<Manifest> {
  const migrations = await readHistory(store.sql, site.migrations);
  const everyTable = await findTables(store.sql, site.migrations);
  const names = everyTable.filter((name) => !Object.hasOwn(LEFT_OUT, name));

  const { pinned, files: copied, contents } = await capture(names);
  const created_at = new Date().toISOString();

  const tables: Manifest["tables"] = [];
  try {
    for (const name of names) {
      const rows = await pinned.writeTable(name, path.join(draft, tableFile(name)), signal);
      tables.push({ name, rows });
    }
  } finally {
    await pinned.release();
  }

  const files: Manifest["files"] = [];
  for (const entry of [...names.map(tableFile), ...copied.map((name) => `rooms/${name}`)]) {
    files.push({ path: entry, sha256: await digest(path.join(draft, entry), signal) });
  }
  const sequences = await readSequences(store.sql, names);
  return { ...THIS_VERSION, created_at, migrations, ...contents, tables, sequences, files };
}

/** Under every room's lock no file is ahead of its row, and no batch is half written. */
async function whileRoomsAreStill<T extends object>(
  site: Site,
  db: Store,
  work: (rooms: string[]) => Promise<T>,
): Promise<T> {
  for (;;) {
    const rooms = (await listRoomFolders(site)).toSorted();
    const lockFrom = (index: number): Promise<T | undefined> => {
      const name = rooms[index];
      if (name !== undefined) return withRoomFiles({ db }, { name }, () => lockFrom(index + 1));
      return withRoomList({ db }, async () => {
        const now = await listRoomFolders(site);
        return now.every((room) => rooms.includes(room)) ? work(now) : undefined;
      });
    };
    const result = await lockFrom(0);
    if (result) return result;
  }
}

async function digest(file: string, signal: AbortSignal | undefined): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(file, { signal })) hash.update(chunk as Buffer);
  return hash.digest("hex");
}
