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

/** For `db.invalidate`, after deleting messages that had no expiry. */
export const MESSAGE_HISTORY = "messages:history";

/** How many new messages are counted on every call before the history is counted again. */
const STRIDE = 128;

const { sql } = Prisma;

export async function findMessages(
  context: Context,
  channel: Channel,
  query: MessageQuery,
): Promise<OutputOf<typeof listMessages>> {
  const where = matching(channel, query);
  const older = query.before ? sql`AND seq < ${await positionOf(context, query.before)}` : sql``;
  const rows = await context.db.query<ShownMessage & { position: number }>(sql`
    SELECT id, channel, sender, recipient, type, content, metadata, status, created_at AS "createdAt",
           seq::float8 AS position
    FROM messages WHERE ${where} AND ${isUnexpired()} ${older}
    ORDER BY seq DESC LIMIT ${query.limit} OFFSET ${query.offset}`);

  const isWhole = !query.before && query.offset === 0 && rows.length < query.limit;
  const hasHistory = !query.status && !query.since;
  const settledUpTo = hasHistory ? Math.floor((rows[0]?.position ?? 0) / STRIDE) * STRIDE : 0;
  return {
    messages: rows.map(toMessage),
    total: isWhole ? rows.length : await countMessages(context.db, where, settledUpTo),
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

/**
 * Up to `settledUpTo`, a message without an expiry must meet `where` for good or never. That part of
 * the count is cached, so a long history costs little.
 */
async function countMessages(
  db: Database,
  where: Prisma.Sql,
  settledUpTo: number,
): Promise<number> {
  const counting = (condition: Prisma.Sql): Prisma.Sql =>
    sql`(SELECT count(*)::int FROM messages WHERE ${where} AND ${condition})`;
  const read = async (sum: Prisma.Sql): Promise<number> =>
    (await db.query<{ total: number }>(sql`SELECT ${sum} AS total`))[0]?.total ?? 0;
  if (settledUpTo === 0) return read(counting(isUnexpired()));

  const key = JSON.stringify([where.text, where.values, settledUpTo]);
  const settled = await db.cached([MESSAGE_HISTORY], key, () =>
    read(counting(sql`seq <= ${settledUpTo} AND expires_at IS NULL`)),
  );
  const recent = counting(sql`seq > ${settledUpTo} AND expires_at IS NULL`);
  const expiring = counting(sql`expires_at > ${new Date()}`);
  return settled + (await read(sql`${recent} + ${expiring}`));
}

// An expired event is gone before it is swept. These say the same, in SQL and to Prisma.

export function isUnexpired(): Prisma.Sql {
  return Prisma.sql`(expires_at IS NULL OR expires_at > ${new Date()})`;
}

export function unexpired(): Prisma.MessageWhereInput {
  return { OR: [{ expiresAt: null }, { expiresAt: { gt: new Date() } }] };
}
