import { closeSync, openSync } from "node:fs";
import { errorCode } from "@/lib/errors/system-error";
import { flush } from "./flush";

/** Windows, and some network and container file systems, cannot flush a folder. */
const CANNOT_SYNC = new Set(["EISDIR", "EPERM", "EINVAL", "ENOTSUP"]);

/** A new, renamed or removed file survives a power cut only once its folder is flushed. */
export async function syncFolders(dirs: Iterable<string>): Promise<void> {
  for (const dir of dirs) {
    try {
      const descriptor = openSync(dir, "r");
      await flush(descriptor).finally(() => closeSync(descriptor));
    } catch (error) {
      if (!CANNOT_SYNC.has(errorCode(error) ?? "")) throw error;
    }
  }
}
