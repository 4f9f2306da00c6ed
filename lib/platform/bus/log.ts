import type { Database, Queries } from "@/lib/platform/db/database";
import { Prisma } from "@/lib/platform/db/generated/client";
import { asJson, asOneStatement, type Steps } from "@/lib/platform/db/steps";
import { type LogEntry, type LogFilter, logTrimmed, type NewLogEntry } from "@/lib/platform/events";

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
): Promise<LogEntry[]> {
  if (kind === "postgres") {
    await db.$executeRaw`
      SELECT pg_advisory_xact_lock(hashtextextended(${LOG_CHANNEL}, 0)),
             pg_notify(${LOG_CHANNEL}, '')`;
  }
  return append(entries, (insertion) => db.$queryRaw(insertion));
}

/** A change and its entries as one statement, which needs no transaction. For PGlite alone. */
export function appendWith(
  db: Database,
  steps: Steps,
  entries: readonly NewLogEntry[],
): Promise<LogEntry[]> {
  return append(entries, (insertion) => db.query(asOneStatement(steps, insertion)));
}

async function append(
  entries: readonly NewLogEntry[],
  run: (insertion: Prisma.Sql) => Promise<{ id: number }[]>,
): Promise<LogEntry[]> {
  const rows = entries.map((entry) => ({
    type: entry.type,
    room: entry.room ?? null,
    sessionId: entry.sessionId ?? null,
    audience: entry.audience ?? [],
    data: JSON.stringify(entry.item),
    expiresAt: entry.expiresAt,
  }));
  const ids = await run(Prisma.sql`
    INSERT INTO log_entries (type, room, session_id, audience, data, expires_at)
    SELECT * FROM json_to_recordset(${asJson(rows)})
      AS entry(
        type text, room text, "sessionId" uuid, audience text[], data text, "expiresAt" timestamptz
      )
    RETURNING id::float8`);
  return rows.map(({ expiresAt, ...row }, at) => ({ ...row, id: ids[at]?.id ?? 0 }));
}

/** The id of the newest entry. */
export async function readHead(db: Queries): Promise<number> {
  const newest = await db.logEntry.findFirst({ orderBy: { id: "desc" }, select: { id: true } });
  return Number(newest?.id ?? 0);
}

/** The mark that trimming has left, if entries that followed `after` are gone. */
export async function readTrimMark(db: Database, after: number): Promise<LogEntry | undefined> {
  const [mark] = await db.query<LogEntry>(Prisma.sql`
    SELECT id::float8, type, room, session_id AS "sessionId", audience, data FROM log_entries
    WHERE room IS NULL AND type = ${logTrimmed.type} AND id > ${after}
    ORDER BY id DESC LIMIT 1`);
  return mark;
}

/** One page of the unexpired entries that follow `after`. */
export async function readEntries(
  db: Database,
  { room, sessionId, handle, types }: LogFilter,
  after: number,
): Promise<{ entries: LogEntry[]; hasMore: boolean }> {
  const conditions = [
    Prisma.sql`id > ${after} AND (expires_at IS NULL OR expires_at > ${new Date()})`,
    room !== undefined && Prisma.sql`room = ${room}`,
    sessionId !== undefined && Prisma.sql`session_id = ${sessionId}`,
    handle !== undefined && Prisma.sql`${handle} = ANY (audience)`,
    types !== undefined && Prisma.sql`type = ANY (${types})`,
  ];
  const entries = await db.query<LogEntry>(Prisma.sql`
    SELECT id::float8, type, room, session_id AS "sessionId", audience, data
    FROM log_entries WHERE ${Prisma.join(conditions.filter(Boolean), " AND ")}
    ORDER BY log_entries.id LIMIT ${PAGE_SIZE}`);
  return { entries, hasMore: entries.length === PAGE_SIZE };
}
