import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import type { ReadEntry } from "tar";
import type { Migration } from "@/lib/platform/db/migrate";
import { errorCode } from "@/lib/platform/errors/system-error";
import { damaged, type Manifest, MANIFEST_FILE, parseManifest } from "./manifest";
import { isContent } from "./swap-rooms";
import { tableFile } from "./tables";

const BROKEN = "it is cut short, damaged or no backup at all";
const BAD_NAMES = new Set(["EEXIST", "EISDIR", "ENOTDIR", "ENAMETOOLONG", "EINVAL"]);

/** Unpacks an archive into an empty folder as it arrives, and holds it to its manifest. */
export async function unpack(
  archive: AsyncIterable<Uint8Array>,
  folder: string,
  migrations: readonly Migration[],
): Promise<Manifest> {
  const { Parser } = await import("tar");
  const writer = new EntryWriter(folder, migrations);
  const parser = new Parser({ strict: true, onReadEntry: (entry) => writer.add(entry) });
  parser.on("error", () => writer.fail(damaged(BROKEN)));

  try {
    // Each chunk is on the disk before the next is taken, so memory stays flat.
    await pipeline(archive, createGunzip(), async (chunks: AsyncIterable<Buffer>) => {
      for await (const chunk of chunks) {
        parser.write(chunk);
        writer.throwIfFailed();
      }
    });
    parser.end();
    return writer.finish();
  } catch (error) {
    writer.throwIfFailed();
    throw errorCode(error)?.startsWith("Z_") ? damaged(BROKEN) : error;
  } finally {
    writer.close();
  }
}

class EntryWriter {
  private readonly digests = new Map<string, string>();
  private manifest?: Manifest;
  private descriptor?: number;
  private failure?: unknown;

  constructor(
    private readonly folder: string,
    private readonly migrations: readonly Migration[],
  ) {
    fs.mkdirSync(path.join(folder, "rooms"), { recursive: true });
  }

  add(entry: ReadEntry): void {
    this.attempt(entry, () => {
      const name = checkName(entry);
      if (entry.type === "File") this.addFile(entry, name);
      else fs.mkdirSync(path.join(this.folder, name), { recursive: true });
    });
    entry.resume();
  }

  fail(error: unknown): void {
    this.failure ??= error;
  }

  throwIfFailed(): void {
    if (this.failure) throw this.failure;
  }

  finish(): Manifest {
    this.throwIfFailed();
    const { manifest, digests } = this;
    if (!manifest) throw damaged(`it has no ${MANIFEST_FILE}`);

    const lacking = manifest.tables.find(({ name }) => !digests.has(tableFile(name)));
    if (lacking) throw damaged(`${tableFile(lacking.name)} is missing`);
    for (const { path: name, sha256 } of manifest.files) {
      if (!digests.has(name)) throw damaged(`${name} is missing`);
      if (digests.get(name) !== sha256) throw damaged(`${name} does not match its checksum`);
      digests.delete(name);
    }
    const [extra] = digests.keys();
    if (extra !== undefined) throw damaged(`${extra} is not in its manifest`);
    return manifest;
  }

  close(): void {
    if (this.descriptor !== undefined) fs.closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  private addFile(entry: ReadEntry, name: string): void {
    const file = path.join(this.folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    const descriptor = fs.openSync(file, "wx", ((entry.mode ?? 0o644) & 0o777) | 0o600);
    this.descriptor = descriptor;
    const hash = createHash("sha256");

    const write = (chunk: Buffer): void => {
      hash.update(chunk);
      fs.writeFileSync(descriptor, chunk);
    };
    const end = (): void => {
      if (entry.mtime) fs.futimesSync(descriptor, entry.mtime, entry.mtime);
      fs.fsyncSync(descriptor);
      this.close();
      if (name !== MANIFEST_FILE) this.digests.set(name, hash.digest("hex"));
      else this.manifest = parseManifest(fs.readFileSync(file, "utf8"), this.migrations);
    };
    entry.on("data", (chunk) => this.attempt(entry, () => write(chunk)));
    entry.on("end", () => this.attempt(entry, end));
  }

  /** The parser calls from its events, where nothing may be thrown. */
  private attempt(entry: ReadEntry, step: () => void): void {
    try {
      if (!this.failure) step();
    } catch (error) {
      const isBadName = BAD_NAMES.has(errorCode(error) ?? "");
      const reason = `${entry.path} clashes with another name, or is one that this disk refuses`;
      this.fail(isBadName ? damaged(reason) : error);
    }
  }
}

/** With no links among the entries, a path without `..` cannot lead out of the folder. */
function checkName({ path: given, type }: ReadEntry): string {
  if (type !== "File" && type !== "Directory") throw damaged(`${given} is a link or a device`);

  const name = given.replace(/^\.\//, "").replace(/(?<=.)\/$/, "");
  if (name === "" && type === "Directory") return name;
  const parts = name.split("/");
  const [top, second = ""] = parts;
  const isUnsafe = process.platform === "win32" ? /^\.{0,2}$|[\0\\:]/ : /^\.{0,2}$|\0/;
  const isExpected =
    name === MANIFEST_FILE || top === "tables" || (top === "rooms" && isContent(second));
  if (isExpected && !parts.some((part) => isUnsafe.test(part))) return name;
  throw damaged(`${given} lies outside the folders that a backup has`);
}
