import type { Queries } from "@/lib/platform/db/database";
import type { StoredSession } from "../../store/stored-session";
import type { Sentence } from "../hosted/addressee";
import type { Brief, FeedItem, InferredWish } from "../schemas/brief";
import { tableIdOf } from "./linked-sessions";

const LIFE_MS = 7 * 86_400_000;
const MOST_FEED_ITEMS = 200;
const MOST_ASKED = 50;

/** What one seat keeps from all the others. The sessions at one Table share it. */
export interface Vault {
  readonly brief?: Brief;
  readonly inferred?: readonly InferredWish[];
  readonly feed: readonly FeedItem[];
  /** From the Say box, not yet said. At most one for each addressee. */
  readonly unsaid: readonly Sentence[];
  /** What the person has asked to be said, and so no longer keeps private. */
  readonly asked: readonly string[];
  readonly expiresAt?: Date;
}

const EMPTY: Vault = { feed: [], unsaid: [], asked: [] };

export async function readVault(
  db: Queries,
  stored: StoredSession,
  handle: string,
): Promise<Vault> {
  const row = await db.vault.findFirst({
    where: { tableId: tableIdOf(stored), handle, expiresAt: { gt: new Date() } },
  });
  if (!row) return EMPTY;
  // Older vaults have one sentence, for everyone, as `waiting`.
  const { waiting, ...vault } = JSON.parse(row.data) as Partial<Vault> & { waiting?: string };
  const unsaid = waiting === undefined ? [] : [{ text: waiting }];
  return { ...EMPTY, unsaid, ...vault, expiresAt: row.expiresAt };
}

/** Call it within `withSessions`, whose lock keeps two changes from losing one. */
export async function changeVault(
  db: Queries,
  stored: StoredSession,
  handle: string,
  change: (vault: Vault) => Partial<Vault>,
): Promise<void> {
  const { expiresAt = new Date(Date.now() + LIFE_MS), ...before } = await readVault(
    db,
    stored,
    handle,
  );
  const { feed, asked, ...rest } = { ...before, ...change(before) };
  const data = JSON.stringify({
    ...rest,
    feed: feed.slice(-MOST_FEED_ITEMS),
    asked: asked.slice(-MOST_ASKED),
  });
  const key = { tableId: tableIdOf(stored), handle };
  await db.vault.upsert({
    where: { tableId_handle: key },
    create: { ...key, data, expiresAt },
    update: { data, expiresAt },
  });
}

export async function addToFeed(
  db: Queries,
  stored: StoredSession,
  handle: string,
  ...items: Omit<FeedItem, "at">[]
): Promise<void> {
  if (items.length === 0) return;
  const at = new Date().toISOString();
  await changeVault(db, stored, handle, ({ feed }) => ({
    feed: [...feed, ...items.map((item) => ({ at, ...item }))],
  }));
}

/** With them goes the mediator's copy of the preferences in each brief. */
export async function eraseVaults(
  db: Queries,
  where: { tableId: string } | { expiresAt: { lte: Date } },
): Promise<void> {
  const vaults = await db.vault.findMany({ where, select: { tableId: true, handle: true } });
  for (const { tableId: sessionId, handle } of vaults) {
    await db.seat.updateMany({
      where: { sessionId, handle, cookieHash: { not: null } },
      data: { preferences: null, suggestedOffer: null },
    });
  }
  await db.vault.deleteMany({ where });
}
