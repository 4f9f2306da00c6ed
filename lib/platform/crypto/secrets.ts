import { createHash, randomBytes, timingSafeEqual } from "node:crypto";

/** Safe in a URL, a header and a cookie. */
export function newSecret(bytes = 24): string {
  return randomBytes(bytes).toString("base64url");
}

/** What is stored in place of a secret. Ours are long and random, so it needs no salt or stretching. */
export function hashSecret(secret: string): string {
  return sha256(secret);
}

/** The time that it takes tells nothing of how much of `given` is right. */
export function isSameSecret(given: string, expected: string): boolean {
  return timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(expected)));
}

/** In hex. */
export function sha256(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex");
}
