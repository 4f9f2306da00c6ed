import { type Channel, roomChannel } from "@/lib/modules/rooms";
import type { Transaction } from "@/lib/platform/bus/bus";
import type { Message as MessageRow } from "@/lib/platform/db/generated/client";
import { HallError } from "@/lib/platform/errors/hall-error";
import { excerpt } from "@/lib/platform/text/format";
import { type Answer, answerOf, type Message } from "./message";
import { recordMessages, toMessage } from "./record-message";
import { lockMessage, moveEvent } from "./set-event-status";

/** Whether this very answer has resolved the message, as on a second click. Another is refused. */
export function hasAnswer(row: MessageRow, text: string): boolean {
  const earlier = row.status === "resolved" ? answerOf(toMessage(row)) : undefined;
  if (!earlier || earlier.text === text) return earlier !== undefined;

  throw new HallError(
    "conflict",
    `${earlier.by} has already answered that: “${excerpt(earlier.text, 200)}” To add to it, send ${row.sender} a message.`,
    { code: "already_answered" },
  );
}

/**
 * Replies to a message's sender, and resolves the message if it is an action or a concern.
 * Resolves to the message, with its answer.
 */
export async function answerMessage(
  tx: Transaction,
  channel: Channel,
  row: MessageRow,
  answer: Answer,
): Promise<Message> {
  const current = await lockMessage(tx, row);
  const message = toMessage(current);
  if (hasAnswer(current, answer.text)) return message;

  const metadata = { answers: row.id, about: excerpt(row.content) };
  // What is said in a session has rules of its own, so the reply goes to its room.
  await recordMessages(tx, roomChannel(channel.room), [
    { sender: answer.by, recipient: row.sender, type: "direct", content: answer.text, metadata },
  ]);

  return current.status === null
    ? { ...message, metadata: { ...message.metadata, answer } }
    : moveEvent(tx, channel, current, { status: "resolved", by: answer.by, answer });
}
