import { closeSync, openSync } from "node:fs";
import path from "node:path";
import { tryLock } from "fs-native-extensions";

export const LOCK_FILE = "lock";

/**
 * Returns the function that releases the lock, or undefined if another process has it. The
 * operating system holds it, so it ends with its process however that dies.
 */
export function tryLockFolder(folder: string): (() => void) | undefined {
  const descriptor = openSync(path.join(folder, LOCK_FILE), "a+");
  if (tryLock(descriptor)) return () => closeSync(descriptor);
  closeSync(descriptor);
  return undefined;
}
