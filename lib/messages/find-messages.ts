import { Prisma } from "@/lib/db/generated/client";
import { HallError } from "@/lib/errors/hall-error";
import type { OutputOf, ParsedInputOf } from "@/lib/operations/define";
import type { Channel } from "@/lib/rooms/channel";
import type { Hall } from "@/lib/runtime/hall";
import { countMessages, countOn } from "./count-messages";
import { isUnexpired } from "./expiry";
import type { listMessages } from "./operations";
import { type ShownMessage, toMessage } from "./record-message";
import { parseSince } from "./since";

export type MessageQuery = Omit<ParsedInputOf<typeof listMessages>, "room">;

export const UNRESOLVED = ["open", "in_progress"];

const { sql } = Prisma;

export async function findMessages(
  hall: Hall,
  channel: Channel,
  query: MessageQuery,
): Promise<OutputOf<typeof listMessages>> {
  const where = matching(channel, query);
  const older = query.before ? sql`AND seq < ${await positionOf(hall, query.before)}` : sql``;
  const rows = await hall.db.query<ShownMessage>(sql`
    SELECT id, channel, sender, recipient, type, content, metadata, status, created_at AS "createdAt"
    FROM messages WHERE ${where} AND ${isUnexpired()} ${older}
    ORDER BY seq DESC LIMIT ${query.limit} OFFSET ${query.offset}`);

  const isWhole = !query.before && query.offset === 0 && rows.length < query.limit;
  const count = query.status || query.since ? countMessages : countOn;
  return {
    messages: rows.map(toMessage),
    total: isWhole ? rows.length : await count(hall.db, where),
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

async function positionOf(hall: Hall, id: string): Promise<number> {
  const row = await hall.db.prisma.message.findUnique({ where: { id }, select: { seq: true } });
  if (row) return Number(row.seq);
  throw new HallError("not_found", `before: there is no message ${id}. It may have expired.`);
}
