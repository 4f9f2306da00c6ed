import { randomBytes } from "node:crypto";
import fs, { fsync, closeSync, openSync } from "node:fs";
import { open, readdir, realpath, rename } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import { errorCode } from "@/lib/platform/errors/system-error";

// The libraries for this take one `write` for the whole, so on a disk that is nearly full they put
// a truncated file in place of a good one and report success.

const DRAFT_NAME = /^\.mycelium-[0-9a-f]{16}\.tmp$/;

export interface WriteOptions {
  /** Otherwise the file keeps the mode that it has. */
  readonly mode?: number;
}

/** Replaces a file with all of `data`, or leaves it as it was. A link is written through. */
export async function writeAtomic(
  file: string,
  data: string | Uint8Array,
  options?: WriteOptions,
): Promise<void> {
  const target = await realpath(file).catch(() => file);
  const draft = await writeDraft(target, data, options);
  await rename(draft, target).catch((error) => {
    discardDrafts([draft]);
    throw error;
  });
}

/** A hidden file beside `target`, flushed to the disk and ready to be renamed over it. */
export async function writeDraft(
  target: string,
  data: string | Uint8Array,
  options: WriteOptions = {},
): Promise<string> {
  const existing = fs.statSync(target, { throwIfNoEntry: false });
  const mode = options.mode ?? existing?.mode;
  const draft = draftBeside(target);
  const descriptor = fs.openSync(draft, "wx", mode);
  try {
    await fill(descriptor, data, mode, existing).finally(() => fs.closeSync(descriptor));
    return draft;
  } catch (error) {
    discardDrafts([draft]);
    throw error;
  }
}

/** A second name for the file as it is now, where the file system has hard links. */
export function keepAsDraft(file: string): string | undefined {
  const draft = draftBeside(file);
  try {
    fs.linkSync(file, draft);
    return draft;
  } catch {
    return undefined;
  }
}

/** Freeing a file's blocks takes longer than removing its name, and happens at its last close. */
export function discardOriginal(draft: string): void {
  try {
    const descriptor = fs.openSync(draft, "r");
    setImmediate(() => fs.close(descriptor, () => {}));
  } catch {
    // It was put back.
  }
  discardDrafts([draft]);
}

export function isDraft(name: string): boolean {
  return DRAFT_NAME.test(name);
}

export function discardDrafts(drafts: Iterable<string>): void {
  for (const draft of drafts) {
    try {
      fs.unlinkSync(draft);
    } catch {
      // It is gone already, or its folder is read-only and it does no harm there.
    }
  }
}

async function fill(
  descriptor: number,
  data: string | Uint8Array,
  mode: number | undefined,
  existing: fs.Stats | undefined,
): Promise<void> {
  fs.writeFileSync(descriptor, data);
  // The umask and the process's own user have had their say.
  const made = mode === undefined ? undefined : fs.fstatSync(descriptor);
  if (made && existing && (made.uid !== existing.uid || made.gid !== existing.gid)) {
    ifAllowed(() => fs.fchownSync(descriptor, existing.uid, existing.gid));
  }
  if (mode !== undefined && made?.mode !== mode) ifAllowed(() => fs.fchmodSync(descriptor, mode));
  await flush(descriptor);
}

function ifAllowed(change: () => void): void {
  try {
    change();
  } catch {
    // Not every system lets an owner or a mode be changed.
  }
}

function draftBeside(file: string): string {
  return path.join(path.dirname(file), `.mycelium-${randomBytes(8).toString("hex")}.tmp`);
}

/** The one step of a write that waits for the disk, and so is worth a trip to the thread pool. */
const flush = promisify(fsync);

/** Windows, and some network and container file systems, cannot flush a folder. */
const CANNOT_SYNC = new Set(["EISDIR", "EPERM", "EINVAL", "ENOTSUP"]);

export function cannotSyncFolder(error: unknown): boolean {
  return CANNOT_SYNC.has(errorCode(error) ?? "");
}

/** A new, renamed or removed file survives a power cut only once its folder is flushed. */
export async function syncFolders(dirs: Iterable<string>): Promise<void> {
  for (const dir of dirs) {
    try {
      const descriptor = openSync(dir, "r");
      await flush(descriptor).finally(() => closeSync(descriptor));
    } catch (error) {
      if (!cannotSyncFolder(error)) throw error;
    }
  }
}

const FLUSHES_AT_ONCE = 32;

/** Flushes a folder and all that is in it. */
export async function syncTree(root: string): Promise<void> {
  const entries = await readdir(root, { withFileTypes: true });
  const paths = (wanted: fs.Dirent[]): string[] => wanted.map(({ name }) => path.join(root, name));

  const files = paths(entries.filter((entry) => entry.isFile()));
  while (files.length > 0) await Promise.all(files.splice(0, FLUSHES_AT_ONCE).map(syncFile));
  for (const folder of paths(entries.filter((entry) => entry.isDirectory())))
    await syncTree(folder);
  await syncFolders([root]);
}

async function syncFile(file: string): Promise<void> {
  // Windows flushes only a file that is open for writing.
  const handle = await open(file, "r+");
  await handle.sync().finally(() => handle.close());
}
