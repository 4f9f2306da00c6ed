import { randomBytes } from "node:crypto";
import { linkSync, type Stats, statSync, unlinkSync } from "node:fs";
import fs from "node:fs/promises";
import path from "node:path";

// The libraries for this take one `write` for the whole, so on a disk that is nearly full they put
// a truncated file in place of a good one and report success.

const DRAFT_NAME = /^\.mycelium-[0-9a-f]{16}\.tmp$/;

export interface WriteOptions {
  /** Otherwise the file keeps the mode that it has. */
  readonly mode?: number;
}

/** Replaces a file with all of `data`, or leaves it as it was. A link is written through. */
export async function writeWhole(
  file: string,
  data: string | Uint8Array,
  options?: WriteOptions,
): Promise<void> {
  const target = await fs.realpath(file).catch(() => file);
  const draft = await writeDraft(target, data, options);
  await fs.rename(draft, target).catch((error) => {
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
  const existing = statSync(target, { throwIfNoEntry: false });
  const mode = options.mode ?? existing?.mode;
  const draft = draftBeside(target);
  const handle = await fs.open(draft, "wx", mode);
  try {
    await fill(handle, data, mode, existing).finally(() => handle.close());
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
    linkSync(file, draft);
    return draft;
  } catch {
    return undefined;
  }
}

export function isDraft(name: string): boolean {
  return DRAFT_NAME.test(name);
}

export function discardDrafts(drafts: Iterable<string>): void {
  for (const draft of drafts) {
    try {
      unlinkSync(draft);
    } catch {
      // It is gone already, or its folder is read-only and it does no harm there.
    }
  }
}

async function fill(
  handle: fs.FileHandle,
  data: string | Uint8Array,
  mode: number | undefined,
  existing: Stats | undefined,
): Promise<void> {
  await handle.writeFile(data);
  // The umask and the process's own user have had their say. Not every system lets that be undone.
  const made = mode === undefined ? undefined : await handle.stat();
  if (made && existing && (made.uid !== existing.uid || made.gid !== existing.gid)) {
    await handle.chown(existing.uid, existing.gid).catch(() => {});
  }
  if (mode !== undefined && made?.mode !== mode) await handle.chmod(mode).catch(() => {});
  await handle.sync();
}

function draftBeside(file: string): string {
  return path.join(path.dirname(file), `.mycelium-${randomBytes(8).toString("hex")}.tmp`);
}
