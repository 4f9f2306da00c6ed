import { randomInt } from "node:crypto";

/** Without the letters that pass for digits, and without vowels, which would spell words. */
const ALPHABET = "0123456789bcdfghjkmnpqrstvwxyz";
const LENGTH = 5;

export function newUid(isTaken: (uid: string) => boolean = () => false): string {
  for (;;) {
    const signs = Array.from({ length: LENGTH }, () => ALPHABET[randomInt(ALPHABET.length)]);
    const uid = `t-${signs.join("")}`;
    if (!isTaken(uid)) return uid;
  }
}
