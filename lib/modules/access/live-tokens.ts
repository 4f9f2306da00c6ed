import { existsSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import path from "node:path";
import type { Paths } from "@/lib/platform/config/paths";
import type { Context } from "@/lib/platform/context";
import { syncFolders, writeAtomic } from "@/lib/platform/files/write-atomic";

// A snapshot cannot know what was revoked after it, so a list beside it says what was not. A token
// that is not listed stays revoked, which makes a list that is lost or cut short a safe one.

function listIn({ snapshots }: Paths): string {
  return path.join(snapshots, "live-tokens.txt");
}

/** To be called with each snapshot, and before a revocation is reported. */
export async function noteLiveTokens({ db, paths }: Context): Promise<void> {
  if (!existsSync(paths.snapshots)) return;
  await db.withLock("live-tokens", async () => {
    const live = await db.prisma.token.findMany({ where: { revokedAt: null } });
    const list = live.map(({ id }) => `${id}\n`).join("");
    await writeAtomic(listIn(paths), list).catch(() => rm(listIn(paths), { force: true }));
    await syncFolders([paths.snapshots]);
  });
}

export async function readLiveTokenIds(paths: Paths): Promise<string[]> {
  return (await readFile(listIn(paths), "utf8").catch(() => "")).split("\n");
}
