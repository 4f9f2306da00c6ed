import path from "node:path";

// The hook reads this file, so it loads nothing slow.

const TOKEN = /^myc_[\w-]{43}(?:\.([\w-]{1,600}))?$/;

/** A member's token ends in its handle, so that a command knows its name without asking. */
export function formatToken(secret: Uint8Array, handle?: string): string {
  const parts = [secret, ...(handle === undefined ? [] : [Buffer.from(handle)])];
  return `myc_${parts.map((part) => Buffer.from(part).toString("base64url")).join(".")}`;
}

export function looksLikeToken(text: string): boolean {
  return TOKEN.test(text);
}

/** For a client's own use. The Hall goes by its record of the token. */
export function handleOfToken(token: string | undefined): string | undefined {
  const encoded = TOKEN.exec(token?.trim() ?? "")?.[1];
  return encoded && Buffer.from(encoded, "base64url").toString();
}

export function ownerTokenFile(dataDir: string): string {
  return path.join(dataDir, "hall", "owner-token");
}

/** Undefined where the file is missing, closed to this user, or holds something else. */
export function readOwnerToken(dataDir: string): string | undefined {
  try {
    const { readFileSync } = process.getBuiltinModule("node:fs");
    const token = readFileSync(ownerTokenFile(dataDir), "utf8").trim();
    return looksLikeToken(token) && handleOfToken(token) === undefined ? token : undefined;
  } catch {
    return undefined;
  }
}
