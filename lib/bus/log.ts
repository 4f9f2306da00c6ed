import type { Database, Queries } from "@/lib/db/database";
import type { LogEntry, LogFilter, NewLogEntry } from "./log-entry";

export const LOG_CHANNEL = "mycelium_log";

const PAGE_SIZE = 100;

/**
 * Must be the last step of its transaction. On PostgreSQL the lock is held from here until the
 * commit, so ids rise in the order of commits and a reader past one id can never miss a lower
 * one. PGlite runs one transaction at a time, which gives the same.
 */
export async function appendEntries(
  db: Queries,
  entries: readonly NewLogEntry[],
  kind: Database["kind"],
): Promise<void> {
  if (kind === "postgres") {
    await db.$executeRaw`
      SELECT pg_advisory_xact_lock(hashtextextended(${LOG_CHANNEL}, 0)),
             pg_notify(${LOG_CHANNEL}, '')`;
  }
  await db.logEntry.createMany({
    data: entries.map(({ item, audience = [], ...entry }) => ({
      ...entry,
      audience: [...audience],
      data: JSON.stringify(item),
    })),
  });
}

/** The id of the newest entry. */
export async function readHead(db: Queries): Promise<number> {
  const newest = await db.logEntry.findFirst({ orderBy: { id: "desc" }, select: { id: true } });
  return Number(newest?.id ?? 0);
}

/** One page of the unexpired entries that follow `after`. */
export async function readEntries(
  db: Queries,
  { room, sessionId, handle }: LogFilter,
  after: number,
): Promise<{ entries: LogEntry[]; hasMore: boolean }> {
  const rows = await db.logEntry.findMany({
    where: {
      id: { gt: after },
      room,
      sessionId,
      audience: handle === undefined ? undefined : { has: handle },
      OR: [{ expiresAt: null }, { expiresAt: { gt: new Date() } }],
    },
    omit: { expiresAt: true },
    orderBy: { id: "asc" },
    take: PAGE_SIZE,
  });
  return {
    entries: rows.map((row) => ({ ...row, id: Number(row.id) })),
    hasMore: rows.length === PAGE_SIZE,
  };
}
