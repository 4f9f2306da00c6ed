import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { Header, type HeaderData } from "tar";
import type { Migration } from "@/lib/platform/db/migrate";
import { type Manifest, THIS_VERSION } from "../manifest";

export type Entry = HeaderData & { path: string; text?: string };

/** An archive of exactly these entries, whatever their names. */
export function tarOf(entries: Entry[]) {
  const blocks = entries.flatMap(({ text = "", ...data }) => {
    const body = Buffer.from(text);
    const header = new Header({ type: "File", mode: 0o644, size: body.length, ...data });
    header.encode();
    return [header.block!, body, Buffer.alloc(-body.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

/** The entries of a sound backup of one room, as a Hall with these migrations would write it. */
export function entriesOf(
  migrations: readonly Migration[],
  tables: Record<string, object[]> = {},
  changes: Partial<Manifest> = {},
): Entry[] {
  const files = [
    { path: "rooms/old/context/a.md", text: "From long ago" },
    ...Object.entries(tables).map(([name, rows]) => ({
      path: `tables/${name}.jsonl`,
      text: rows.map((row) => `${JSON.stringify(row)}\n`).join(""),
    })),
  ];
  const manifest: Manifest = {
    ...THIS_VERSION,
    created_at: "2026-01-01T00:00:00.000Z",
    migrations: migrations.map(({ name, checksum }) => ({ name, checksum })),
    rooms: ["old"],
    tables: Object.entries(tables).map(([name, rows]) => ({ name, rows: rows.length })),
    sequences: [],
    left_out: [],
    files: files.map(({ path, text }) => ({
      path,
      sha256: createHash("sha256").update(text).digest("hex"),
    })),
    ...changes,
  };
  return [{ path: "manifest.json", text: JSON.stringify(manifest) }, ...files];
}
