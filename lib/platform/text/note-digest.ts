import { sha256 } from "@/lib/platform/crypto/secrets";

/** Names one state of an exported note. `text` has `\n` line ends; whether it ends in one is no change. */
export function digestOf(key: string, text: string): string {
  return sha256(`${key.normalize()}\n${text.replace(/\n$/, "")}`).slice(0, 16);
}

/** Names the state of having been removed from an export. No text has a NUL in it. */
export function digestOfRemoval(key: string): string {
  return digestOf(key, "\0");
}
