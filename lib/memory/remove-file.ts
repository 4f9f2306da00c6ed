import fs from "node:fs/promises";
import path from "node:path";
import { syncFolders } from "@/lib/files/sync-folders";
import { folderOf } from "./key";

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
