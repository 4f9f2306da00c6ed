import { open, rm, statfs } from "node:fs/promises";
import path from "node:path";

/** Two segments of PostgreSQL's log, which it makes whole before it writes to them. */
const NEEDED_BYTES = 32 * 1024 * 1024;

/** Throws the system's own error where the embedded database could not work in `folder`. */
export async function requireSpace(folder: string): Promise<void> {
  // One byte, far into a file, meets a read-only folder, a quota and a limit on file size.
  const probe = path.join(folder, "space-probe");
  const handle = await open(probe, "w");
  try {
    await handle.write("x", NEEDED_BYTES);
  } finally {
    await handle.close();
    await rm(probe, { force: true });
  }

  const { bavail, bsize } = await statfs(folder);
  if (bavail * bsize >= NEEDED_BYTES) return;
  throw Object.assign(new Error(`Less than 32 MB is free in ${folder}.`), { code: "ENOSPC" });
}
