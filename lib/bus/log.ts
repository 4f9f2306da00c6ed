import type { Database, Queries } from "@/lib/db/database";
import { Prisma } from "@/lib/db/generated/client";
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
  const rows = JSON.stringify(
    entries.map((entry) => ({ ...toStored(entry), expiresAt: entry.expiresAt })),
  );
  await db.$executeRaw`
    INSERT INTO log_entries (room, session_id, audience, data, expires_at)
    SELECT * FROM json_to_recordset(${rows}::text::json)
      AS entry(room text, "sessionId" uuid, audience text[], data text, "expiresAt" timestamptz)`;
}

/** A change and its entry as one statement, which needs no transaction. For PGlite alone. */
export async function appendWith(
  db: Database,
  change: Prisma.Sql,
  entry: NewLogEntry,
): Promise<LogEntry> {
  const stored = toStored(entry);
  const { room, sessionId, audience, data } = stored;
  const [row] = await db.query<{ id: number }>(Prisma.sql`
    WITH change AS (${change})
    INSERT INTO log_entries (room, session_id, audience, data, expires_at)
    VALUES (${room}, ${sessionId}, ${audience}, ${data}, ${entry.expiresAt})
    RETURNING id::float8`);
  return { ...stored, id: row?.id ?? 0 };
}

function toStored({ room, sessionId, audience = [], item }: NewLogEntry): Omit<LogEntry, "id"> {
  return { room: room ?? null, sessionId: sessionId ?? null, audience, data: JSON.stringify(item) };
}

/** The id of the newest entry. */
export async function readHead(db: Queries): Promise<number> {
  const newest = await db.logEntry.findFirst({ orderBy: { id: "desc" }, select: { id: true } });
  return Number(newest?.id ?? 0);
}

/** One page of the unexpired entries that follow `after`. */
export async function readEntries(
  db: Database,
  { room, sessionId, handle }: LogFilter,
  after: number,
): Promise<{ entries: LogEntry[]; hasMore: boolean }> {
  const conditions = [
    Prisma.sql`id > ${after} AND (expires_at IS NULL OR expires_at > ${new Date()})`,
    room !== undefined && Prisma.sql`room = ${room}`,
    sessionId !== undefined && Prisma.sql`session_id = ${sessionId}`,
    handle !== undefined && Prisma.sql`${handle} = ANY (audience)`,
  ];
  const entries = await db.query<LogEntry>(Prisma.sql`
    SELECT id::float8, room, session_id AS "sessionId", audience, data
    FROM log_entries WHERE ${Prisma.join(conditions.filter(Boolean), " AND ")}
    ORDER BY log_entries.id LIMIT ${PAGE_SIZE}`);
  return { entries, hasMore: entries.length === PAGE_SIZE };
}
