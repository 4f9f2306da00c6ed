import { randomUUID } from "node:crypto";
import type { Transaction } from "@/lib/bus/bus";
import type { Message as MessageRow } from "@/lib/db/generated/client";
import type { Channel } from "@/lib/rooms/channel";
import type { EventStatus, Message } from "./message";

export interface NewMessage {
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

/** Stores a message and puts it on the streams, with the rest of the transaction. */
export async function recordMessage(
  tx: Transaction,
  channel: Channel,
  message: NewMessage,
): Promise<Message> {
  const createdAt = new Date();
  const ttlSeconds = message.event?.ttlSeconds;
  const row: StoredMessage = {
    id: randomUUID(),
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
  await tx.db.message.createMany({ data: row });
  return publishMessage(tx, channel, row, message.audience);
}

export function publishMessage(
  tx: Transaction,
  channel: Channel,
  row: StoredMessage,
  audience?: readonly string[],
): Message {
  const item = toMessage(row);
  tx.publish({
    room: channel.room.name,
    sessionId: row.sessionId ?? undefined,
    expiresAt: row.expiresAt ?? undefined,
    audience,
    item,
  });
  return item;
}

export function toMessage(row: StoredMessage): Message {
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
