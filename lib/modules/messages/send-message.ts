import * as z from "zod";
import { MEDIATOR_HANDLE } from "@/lib/modules/access/contract";
import type { Channel } from "@/lib/modules/rooms";
import type { Context } from "@/lib/platform/context";
import { sha256 } from "@/lib/platform/crypto/secrets";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { ParsedInputOf } from "@/lib/platform/operations/define";
import { parseInput } from "@/lib/platform/operations/parse-input";
import { eventMetadataSchema, LEDGER_KINDS, type Message } from "./message";
import type { postMessage } from "./operations";
import { commitMessage, type NewMessage, toMessage } from "./record-message";

export type Draft = Omit<ParsedInputOf<typeof postMessage>, "room">;

export interface SendOptions {
  readonly idempotencyKey?: string;
  /** Runs once the message is known to be valid and new. If it throws, nothing is stored. */
  readonly beforeStoring?: () => Promise<unknown>;
}

const eventSchema = z.object({ metadata: eventMetadataSchema });

export async function sendMessage(
  context: Context,
  channel: Channel,
  draft: Draft,
  { idempotencyKey: key, beforeStoring }: SendOptions = {},
): Promise<Message> {
  const message = checkDraft(draft);
  const store = async (idempotency?: NewMessage["idempotency"]): Promise<Message> => {
    await beforeStoring?.();
    return commitMessage(context.bus, channel, { ...message, idempotency });
  };
  if (key === undefined) return store();

  const identity = { roomId: channel.room.id, sender: message.sender, idempotencyKey: key };
  const requestHash = hashOf([channel.name, message]);
  return context.db.withLock(`message:${JSON.stringify(identity)}`, async () => {
    const first = await context.db.prisma.message.findUnique({
      where: { roomId_sender_idempotencyKey: identity },
    });
    if (!first) return store({ key, requestHash });
    if (first.requestHash === requestHash) return toMessage(first);
    throw new HallError(
      "conflict",
      `The Idempotency-Key "${key}" was used for another message. Give each message its own key.`,
      { code: "idempotency_key_reused", message_id: first.id },
    );
  });
}

export function refuseMediatorsName(handle: string, field: string): void {
  if (handle.toLowerCase() !== MEDIATOR_HANDLE.toLowerCase()) return;

  throw new HallError(
    "invalid",
    `${field}: ${MEDIATOR_HANDLE} is the mediator's name. Post under your own.`,
  );
}

function checkDraft(draft: Draft): NewMessage {
  refuseMediatorsName(draft.sender_handle, "sender_handle");
  return {
    sender: draft.sender_handle,
    recipient: draft.recipient_handle?.replace(/^@(?=\S)/, ""),
    type: draft.message_type,
    content: draft.content,
    metadata: draft.metadata,
    event: draft.message_type === "event" ? checkEvent(draft) : undefined,
  };
}

function checkEvent(draft: Draft): NewMessage["event"] {
  const { metadata } = parseInput(eventSchema, { metadata: draft.metadata ?? {} });
  const { kind, status } = metadata;
  const hasLifecycle = LEDGER_KINDS.includes(kind);
  if (status && !hasLifecycle) {
    throw new HallError(
      "invalid",
      `metadata.status: a "${kind}" event has no status. Leave it out, or post an action or a concern.`,
    );
  }
  return {
    kind,
    status: hasLifecycle ? (status ?? "open") : undefined,
    ttlSeconds: metadata.ttl_seconds ?? undefined,
  };
}

function hashOf(value: unknown): string {
  return sha256(JSON.stringify(value));
}
