import fs from "node:fs/promises";
import { errorCode } from "@/lib/errors/system-error";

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
