import { randomBytes } from "node:crypto";
import { mkdir } from "node:fs/promises";
import path from "node:path";
import { syncFolders, writeAtomic } from "@/lib/platform/files/write-atomic";
import { formatToken, ownerTokenFile } from "./token-format";

export function makeToken(handle?: string): string {
  return formatToken(randomBytes(32), handle);
}

/** Puts a new token in the owner's file. The Hall takes it in place of the old when it sees it. */
export async function writeOwnerToken(dataDir: string): Promise<string> {
  const token = makeToken();
  const file = ownerTokenFile(dataDir);
  await mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
  await writeAtomic(file, `${token}\n`, { mode: 0o600 });
  await syncFolders([path.dirname(file)]);
  return token;
}
