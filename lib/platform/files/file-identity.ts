import type { Stats } from "node:fs";

/** Names with the same fold are one file on macOS or Windows, so they clash everywhere. */
export function foldFileName(name: string): string {
  if (/^[ -~]*$/.test(name)) return name.toLowerCase();
  return name.normalize("NFD").toUpperCase().toLowerCase().normalize("NFC");
}

/** Changes whenever the file does, even under a tool that puts its modification time back. */
export function stampOf({ size, mtimeMs, ctimeMs, ino }: Stats): string {
  return `${size}:${mtimeMs}:${ctimeMs}:${ino}`;
}
