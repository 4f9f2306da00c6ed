import { access, constants, statfs } from "node:fs/promises";

/** Two segments of PostgreSQL's log, which it makes whole before it writes to them. */
const NEEDED_BYTES = 32 * 1024 * 1024;

/** Throws the system's own error where the embedded database could not work in `folder`. */
export async function requireSpace(folder: string): Promise<void> {
  await access(folder, constants.W_OK);
  const { bavail, bsize } = await statfs(folder);
  if (bavail * bsize >= NEEDED_BYTES) return;
  throw Object.assign(new Error(`Less than 32 MB is free in ${folder}.`), { code: "ENOSPC" });
}
