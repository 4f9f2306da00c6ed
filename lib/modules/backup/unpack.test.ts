import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { Readable } from "node:stream";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { entriesOf, tarOf } from "./testing/make-archive";
import { unpack } from "./unpack";

const scratch = mkdtempSync(path.join(os.tmpdir(), "mycelium-unpack-"));
afterAll(() => rmSync(scratch, { recursive: true }));

const migrations = [{ name: "1_first", sql: "", checksum: "a" }];
const sound = entriesOf(migrations, { rooms: [{ name: "old" }] });

function attempt(archive: Buffer) {
  const parent = mkdtempSync(path.join(scratch, "one-"));
  const folder = path.join(parent, "inside");
  return { parent, folder, result: unpack(Readable.from([archive]), folder, migrations) };
}

test("a sound archive is unpacked, also after tar has packed it again in another order", async () => {
  const entries = sound.toReversed().map((entry) => ({ ...entry, path: `./${entry.path}` }));
  const { folder, result } = attempt(tarOf([{ path: "./", type: "Directory" }, ...entries]));

  expect(await result).toMatchObject({ rooms: ["old"] });
  expect(readFileSync(path.join(folder, "rooms/old/context/a.md"), "utf8")).toBe("From long ago");
});

test.each([
  [{ path: "../escaped" }, "outside"],
  [{ path: "rooms/../../escaped" }, "outside"],
  [{ path: path.join(scratch, "escaped") }, "outside"],
  [{ path: "hall/owner-token" }, "outside"],
  [{ path: "rooms/.restoring/id" }, "outside"],
  [{ path: "rooms/link", type: "SymbolicLink", linkpath: "../.." }, "is a link"],
  [{ path: "rooms/link", type: "Link", linkpath: "manifest.json" }, "is a link"],
  [{ path: "rooms/old/context/a.md" }, "clashes"],
  [{ path: "rooms/old/context/a.md/b" }, "clashes"],
  [{ path: "rooms/old/extra.md" }, "not in its manifest"],
] as const)("refuses the added entry %o", async (entry, reason) => {
  const { parent, result } = attempt(tarOf([...sound, entry]));

  await expect(result).rejects.toThrow(reason);
  expect(readdirSync(parent)).toEqual(["inside"]);
  expect(readdirSync(scratch)).not.toContain("escaped");
});

test.each([
  ["does not match its checksum", sound.with(1, { ...sound[1], text: "Altered" })],
  ["a.md is missing", sound.toSpliced(1, 1)],
  ["has no manifest.json", sound.slice(1)],
  ["is not that of", sound.with(0, { path: "manifest.json", text: "{" })],
])("says that it %s", async (reason, entries) => {
  await expect(attempt(tarOf(entries)).result).rejects.toThrow(reason);
});

test.each([
  { format_version: 2, tables: "in a new shape" },
  { app_version: "99.0.0" },
  { migrations: [{ name: "2_later", checksum: "b" }] },
])("refuses a newer backup, with %o, before it reads the rest", async (changes) => {
  const { folder, result } = attempt(tarOf(entriesOf(migrations, {}, changes as never)));

  await expect(result).rejects.toMatchObject({ fields: { code: "newer_version" } });
  expect(readdirSync(path.join(folder, "rooms"))).toEqual([]);
});

test("an archive that is cut short, or has a byte changed, is refused wherever that is", async () => {
  const archive = tarOf(sound);
  // The gzip header's time and system are not data, and the last byte of the data has spare bits.
  const place = fc.integer({ min: 10, max: archive.length - 1 });
  const harms = fc.oneof(
    fc.nat(archive.length - 1).map((length) => archive.subarray(0, length)),
    place.map((at) => Buffer.from(archive.with(at, archive[at] ^ 0xff))),
  );

  const property = fc.asyncProperty(harms, async (harmed) => {
    await expect(attempt(harmed).result).rejects.toThrow("Nothing was changed");
  });
  await fc.assert(property, { seed: 1, numRuns: 80 });
});
