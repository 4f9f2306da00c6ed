import { randomUUID } from "node:crypto";
import type { Channel } from "@/lib/modules/rooms";
import type { Bus, Transaction } from "@/lib/platform/bus/bus";
import { type Message as MessageRow, Prisma } from "@/lib/platform/db/generated/client";
import type { NewLogEntry } from "@/lib/platform/events";
import { type EventStatus, type Message, MESSAGE_ENTRY } from "./message";

export interface NewMessage {
  readonly id?: string;
  readonly sender: string;
  readonly type: string;
  readonly content: string;
  readonly recipient?: string | null;
  readonly metadata?: Readonly<Record<string, unknown>> | null;
  /** The handles whose agent streams carry it. */
  readonly audience?: readonly string[];
  readonly event?: { kind: string; status?: EventStatus; ttlSeconds?: number };
  readonly idempotency?: { key: string; requestHash: string };
}

type StoredMessage = Omit<MessageRow, "seq">;

export type ShownMessage = Pick<
  MessageRow,
  | "id"
  | "channel"
  | "sender"
  | "recipient"
  | "type"
  | "content"
  | "metadata"
  | "status"
  | "createdAt"
>;

/** Stores messages and puts them on the streams, with the rest of the transaction. */
export async function recordMessages(
  tx: Transaction,
  channel: Channel,
  messages: readonly NewMessage[],
): Promise<void> {
  if (messages.length === 0) return;
  const rows = messages.map((message) => toRow(channel, message));
  await tx.db.$executeRaw(insertion(rows));
  for (const [at, row] of rows.entries()) tx.publish(toEntry(channel, row, messages[at]?.audience));
}

/** The same, where one message is the whole change. */
export async function commitMessage(
  bus: Bus,
  channel: Channel,
  message: NewMessage,
): Promise<Message> {
  const row = toRow(channel, message);
  const entry = toEntry(channel, row, message.audience);
  await bus.commit({ message: insertion([row]) }, [entry]);
  return entry.item;
}

function toRow(channel: Channel, message: NewMessage): StoredMessage {
  const createdAt = new Date();
  const ttlSeconds = message.event?.ttlSeconds;
  return {
    id: message.id ?? randomUUID(),
    roomId: channel.room.id,
    sessionId: channel.sessionId ?? null,
    channel: channel.name,
    sender: message.sender,
    recipient: message.recipient ?? null,
    type: message.type,
    content: message.content,
    metadata: message.metadata ? JSON.stringify(message.metadata) : null,
    kind: message.event?.kind ?? null,
    status: message.event?.status ?? null,
    idempotencyKey: message.idempotency?.key ?? null,
    requestHash: message.idempotency?.requestHash ?? null,
    expiresAt: ttlSeconds ? new Date(createdAt.getTime() + ttlSeconds * 1000) : null,
    createdAt,
  };
}

function insertion(rows: readonly StoredMessage[]): Prisma.Sql {
  const values = rows.map(
    (row) => Prisma.sql`(
      ${row.id}, ${row.roomId}, ${row.sessionId}, ${row.channel}, ${row.sender}, ${row.recipient},
      ${row.type}, ${row.content}, ${row.metadata}, ${row.kind}, ${row.status},
      ${row.idempotencyKey}, ${row.requestHash}, ${row.expiresAt?.toISOString() ?? null},
      ${row.createdAt.toISOString()}
    )`,
  );
  return Prisma.sql`
    INSERT INTO messages (
      id, room_id, session_id, channel, sender, recipient, type, content, metadata, kind, status,
      idempotency_key, request_hash, expires_at, created_at
    ) VALUES ${Prisma.join(values)}`;
}

export function toEntry(
  channel: Channel,
  row: StoredMessage,
  audience?: readonly string[],
): NewLogEntry<Message> {
  return {
    type: MESSAGE_ENTRY,
    room: channel.room.name,
    sessionId: row.sessionId ?? undefined,
    expiresAt: row.expiresAt ?? undefined,
    audience,
    item: toMessage(row),
  };
}

export function toMessage(row: ShownMessage): Message {
  const metadata = row.metadata === null ? null : (JSON.parse(row.metadata) as Message["metadata"]);
  return {
    id: row.id,
    room_name: row.channel,
    sender_handle: row.sender,
    recipient_handle: row.recipient,
    message_type: row.type,
    content: row.content,
    metadata: row.status === null ? metadata : { ...metadata, status: row.status },
    created_at: row.createdAt.toISOString(),
  };
}
