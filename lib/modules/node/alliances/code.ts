import { randomInt } from "node:crypto";
import { isSameSecret } from "@/lib/platform/crypto/secrets";

/** No 0, 1, I, L, O or U, because a code is read out or copied from a sign. */
const ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ";

/** Twelve characters, about 59 bits. */
export function newCode(): string {
  const group = (): string =>
    Array.from({ length: 4 }, () => ALPHABET[randomInt(ALPHABET.length)]).join("");
  return [group(), group(), group()].join("-");
}

/** Case, spaces and dashes do not count. */
export function isSameCode(given: string, code: string): boolean {
  return isSameSecret(bare(given), bare(code));
}

function bare(code: string): string {
  return code.toUpperCase().replace(/[\s\p{Pd}]/gu, "");
}
