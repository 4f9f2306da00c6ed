import type { Prisma } from "@/lib/db/generated/client";
import { HallError } from "@/lib/errors/hall-error";
import type { OutputOf, ParsedInputOf } from "@/lib/operations/define";
import type { Channel } from "@/lib/rooms/channel";
import type { Hall } from "@/lib/runtime/hall";
import type { listMessages } from "./operations";
import { toMessage } from "./record-message";
import { parseSince } from "./since";

export type MessageQuery = Omit<ParsedInputOf<typeof listMessages>, "room">;

export const UNRESOLVED = ["open", "in_progress"];

export async function findMessages(
  hall: Hall,
  channel: Channel,
  query: MessageQuery,
): Promise<OutputOf<typeof listMessages>> {
  const { message } = hall.db.prisma;
  const where: Prisma.MessageWhereInput = {
    ...visibleIn(channel),
    kind: query.kind,
    status: query.status === "unresolved" ? { in: UNRESOLVED } : query.status,
    sender: query.sender,
    recipient: query.recipient,
    type: { equals: query.message_type, not: typePattern(query.exclude_type) },
    createdAt: { gte: query.since === undefined ? undefined : parseSince(query.since) },
  };
  const rows = await message.findMany({
    where: {
      ...where,
      seq: { lt: query.before ? await positionOf(hall, query.before) : undefined },
    },
    orderBy: { seq: "desc" },
    take: query.limit,
    skip: query.offset,
  });

  const isWhole = !query.before && query.offset === 0 && rows.length < query.limit;
  return {
    messages: rows.map(toMessage),
    total: isWhole ? rows.length : await message.count({ where }),
  };
}

/** A room shows its sessions' messages too. An expired event is gone before it is swept. */
export function visibleIn(channel: Channel): Prisma.MessageWhereInput {
  return { roomId: channel.room.id, sessionId: channel.sessionId, ...unexpired() };
}

export function unexpired(): Prisma.MessageWhereInput {
  return { OR: [{ expiresAt: null }, { expiresAt: { gt: new Date() } }] };
}

function typePattern(type: string | undefined): Prisma.NestedStringFilter | string | undefined {
  return type?.endsWith("*") ? { startsWith: type.slice(0, -1) } : type;
}

async function positionOf(hall: Hall, id: string): Promise<bigint> {
  const row = await hall.db.prisma.message.findUnique({ where: { id }, select: { seq: true } });
  if (row) return row.seq;
  throw new HallError("not_found", `before: there is no message ${id}. It may have expired.`);
}
