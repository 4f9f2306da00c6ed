import type { Channel } from "@/lib/modules/rooms";
import type { Context } from "@/lib/platform/context";
import type { Database } from "@/lib/platform/db/database";
import { Prisma } from "@/lib/platform/db/generated/client";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { OutputOf, ParsedInputOf } from "@/lib/platform/operations/define";
import type { listMessages } from "./operations";
import { type ShownMessage, toMessage } from "./record-message";
import { parseSince } from "./since";

export type MessageQuery = Omit<ParsedInputOf<typeof listMessages>, "room">;

export const UNRESOLVED = ["open", "in_progress"];

const { sql } = Prisma;

export async function findMessages(
  context: Context,
  channel: Channel,
  query: MessageQuery,
): Promise<OutputOf<typeof listMessages>> {
  const where = matching(channel, query);
  const older = query.before ? sql`AND seq < ${await positionOf(context, query.before)}` : sql``;
  const rows = await context.db.query<ShownMessage>(sql`
    SELECT id, channel, sender, recipient, type, content, metadata, status, created_at AS "createdAt"
    FROM messages WHERE ${where} AND ${isUnexpired()} ${older}
    ORDER BY seq DESC LIMIT ${query.limit} OFFSET ${query.offset}`);

  const isWhole = !query.before && query.offset === 0 && rows.length < query.limit;
  const count = query.status || query.since ? countMessages : countOn;
  return {
    messages: rows.map(toMessage),
    total: isWhole ? rows.length : await count(context.db, where),
  };
}

/** A room shows its sessions' messages too. */
function matching({ room, sessionId }: Channel, query: MessageQuery): Prisma.Sql {
  const { kind, status, sender, recipient, message_type, exclude_type, since } = query;
  const conditions = [
    sql`room_id = ${room.id}`,
    sessionId && sql`session_id = ${sessionId}`,
    kind && sql`kind = ${kind}`,
    status && sql`status = ANY (${status === "unresolved" ? UNRESOLVED : [status]})`,
    sender && sql`sender = ${sender}`,
    recipient && sql`recipient = ${recipient}`,
    message_type && sql`type = ${message_type}`,
    exclude_type && sql`NOT ${hasType(exclude_type)}`,
    since && sql`created_at >= ${parseSince(since)}`,
  ];
  return Prisma.join(conditions.filter(Boolean), " AND ");
}

function hasType(pattern: string): Prisma.Sql {
  return pattern.endsWith("*")
    ? sql`starts_with(type, ${pattern.slice(0, -1)})`
    : sql`type = ${pattern}`;
}

async function positionOf(context: Context, id: string): Promise<number> {
  const row = await context.db.prisma.message.findUnique({ where: { id }, select: { seq: true } });
  if (row) return Number(row.seq);
  throw new HallError("not_found", `before: there is no message ${id}. It may have expired.`);
}

/** How many of the matching messages up to `seq` never expire. */
interface Tally {
  lasting: number;
  seq: number;
}

async function countMessages(db: Database, where: Prisma.Sql): Promise<number> {
  const [row] = await db.query<{ total: number }>(
    Prisma.sql`SELECT count(*)::int AS total FROM messages WHERE ${where} AND ${isUnexpired()}`,
  );
  return row?.total ?? 0;
}

/**
 * The same for a condition that a message meets for good or never. Such a message stays as long as
 * its room, so only those since the last count are counted, and a long history costs nothing.
 */
async function countOn(db: Database, where: Prisma.Sql): Promise<number> {
  const key = JSON.stringify([where.text, where.values]);
  const tally = await db.cached([], key, async (): Promise<Tally> => ({ lasting: 0, seq: 0 }));
  const before = { ...tally };

  const [now = { ...before, expiring: 0 }] = await db.query<
    Tally & { expiring: number }
  >(Prisma.sql`
    SELECT count(*)::int + ${before.lasting}::int AS lasting,
           coalesce(max(seq), ${before.seq})::float8 AS seq,
           (SELECT count(*)::int FROM messages WHERE ${where} AND expires_at > ${new Date()}) AS expiring
    FROM messages WHERE ${where} AND seq > ${before.seq} AND expires_at IS NULL`);
  Object.assign(tally, { lasting: now.lasting, seq: now.seq });
  return now.lasting + now.expiring;
}

// An expired event is gone before it is swept. These say the same, in SQL and to Prisma.

export function isUnexpired(): Prisma.Sql {
  return Prisma.sql`(expires_at IS NULL OR expires_at > ${new Date()})`;
}

export function unexpired(): Prisma.MessageWhereInput {
  return { OR: [{ expiresAt: null }, { expiresAt: { gt: new Date() } }] };
}
