import { mkdir } from "node:fs/promises";
import { StartError } from "@/lib/platform/errors/hall-error";
import { errorMessage } from "@/lib/platform/errors/system-error";
import type { Paths } from "./paths";

export async function makeFolders(paths: Paths): Promise<void> {
  try {
    await mkdir(paths.rooms, { recursive: true });
    // The database holds every seat's private preferences.
    await mkdir(paths.state, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new StartError(
      `MYCELIUM_DATA_DIR (${paths.data}) cannot be used as a folder: ${errorMessage(error)}`,
    );
  }
}
