import { mkdir, rm } from "node:fs/promises";
import path from "node:path";
import type { Paths } from "@/lib/config/paths";
import { tryLockFolder } from "@/lib/db/folder-lock";
import { HallError } from "@/lib/errors/hall-error";

/** Lends an empty, private folder to one backup or restore at a time. */
export async function withWorkFolder<T>(
  paths: Paths,
  work: (folder: string) => Promise<T>,
): Promise<T> {
  const home = path.join(paths.state, "backup-work");
  await mkdir(home, { recursive: true, mode: 0o700 });
  const unlock = tryLockFolder(home);
  if (!unlock) {
    throw new HallError("conflict", "A backup or a restore is under way. Try again after it.", {
      code: "backup_under_way",
    });
  }

  const folder = path.join(home, "current");
  const clear = (): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 3 });
  try {
    // A kill may have left one.
    await clear();
    await mkdir(folder);
    return await work(folder);
  } finally {
    await clear().finally(unlock);
  }
}
