import { cp, rename, rm } from "node:fs/promises";
import { errorCode } from "@/lib/platform/errors/system-error";

/** Also between volumes, since the rooms may have one of their own. */
export async function moveFolder(from: string, to: string): Promise<void> {
  try {
    await rename(from, to);
  } catch (error) {
    if (errorCode(error) !== "EXDEV") throw error;
    await cp(from, to, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
    await rm(from, { recursive: true });
  }
}
