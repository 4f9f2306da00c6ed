import { mkdir } from "node:fs/promises";
import path from "node:path";
import { StartError } from "@/lib/platform/errors/hall-error";
import { errorMessage } from "@/lib/platform/errors/system-error";
import { syncFolders } from "@/lib/platform/files/write-atomic";
import type { Paths } from "./paths";

export async function makeFolders(paths: Paths): Promise<void> {
  try {
    const firstMade = await mkdir(paths.rooms, { recursive: true });
    // The database holds every seat's private preferences.
    await mkdir(paths.state, { recursive: true, mode: 0o700 });
    if (firstMade) await syncFolders([paths.data, path.dirname(firstMade)]);
  } catch (error) {
    throw new StartError(
      `MYCELIUM_DATA_DIR (${paths.data}) cannot be used as a folder: ${errorMessage(error)}`,
    );
  }
}
