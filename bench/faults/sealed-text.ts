import { sha256 } from "@/lib/platform/crypto/secrets";

/** Text that ends in its own digest, so that a file shows by itself whether it is whole. */
export function seal(text: string): string {
  return `${text}\n${digest(text)}`;
}

/** The digest, or undefined if the text is not whole. */
export function readSeal(sealed: string): string | undefined {
  const expected = digest(sealed.slice(0, Math.max(0, sealed.lastIndexOf("\n"))));
  return sealed.endsWith(`\n${expected}`) ? expected : undefined;
}

function digest(text: string): string {
  return sha256(text).slice(0, 16);
}
