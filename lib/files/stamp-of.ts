import type { Stats } from "node:fs";

/** Changes whenever the file does, even under a tool that puts its modification time back. */
export function stampOf({ size, mtimeMs, ctimeMs, ino }: Stats): string {
  return `${size}:${mtimeMs}:${ctimeMs}:${ino}`;
}
