import fs from "node:fs/promises";
import path from "node:path";
import { errorCode } from "@/lib/errors/system-error";
import { folderOf } from "./key";

/** Windows, and some network and container file systems, cannot flush a folder. */
const CANNOT_SYNC = new Set(["EISDIR", "EPERM", "EINVAL", "ENOTSUP"]);

/** A new, renamed or removed file survives a power cut only once its folder is flushed. */
export async function syncFolders(dirs: Iterable<string>): Promise<void> {
  for (const dir of dirs) {
    try {
      const handle = await fs.open(dir, "r");
      await handle.sync().finally(() => handle.close());
    } catch (error) {
      if (!CANNOT_SYNC.has(errorCode(error) ?? "")) throw error;
    }
  }
}

/** Also removes the folders that this leaves empty, apart from the room's top level. */
export async function removeFile(roomDir: string, file: string): Promise<void> {
  await fs.rm(path.join(roomDir, file), { force: true });
  let folder = folderOf(file);
  while (folder.includes("/") && (await removeIfEmpty(path.join(roomDir, folder)))) {
    folder = folderOf(folder);
  }
  await syncFolders([path.join(roomDir, folder)]);
}

async function removeIfEmpty(dir: string): Promise<boolean> {
  return fs.rmdir(dir).then(
    () => true,
    () => false,
  );
}
