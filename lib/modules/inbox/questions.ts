import { randomUUID } from "node:crypto";
import {
  answerMessage,
  type FoundMessage,
  hasAnswer,
  recordMessages,
  refuseMediatorsName,
  requireMessage,
  toMessage,
} from "@/lib/modules/messages";
import {
  addressOf,
  answerOf,
  eventOf,
  type Message,
  MESSAGE_ENTRY,
  OWNER,
  questionOf,
} from "@/lib/modules/messages/contract";
import { blockTask, readPlan, unblockTask } from "@/lib/modules/plan";
import type { Task } from "@/lib/modules/plan/contract";
import { requireChannel, type Room, roomChannel } from "@/lib/modules/rooms";
import type { Transaction } from "@/lib/platform/bus/bus";
import { longPoll } from "@/lib/platform/bus/follow";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { Caller } from "@/lib/platform/operations/caller";
import type { ParsedInputOf } from "@/lib/platform/operations/define";
import { isOwner } from "@/lib/platform/operations/grant";
import { excerpt } from "@/lib/platform/text/format";
import { checkAddresses } from "./check-addresses";
import type { InboxContext } from "./context";
import type { Reader } from "./directory";
import type * as operations from "./operations";
import type { QuestionView } from "./operations";
import { journalNote } from "./rule/messages";
import { markAnswerRead } from "./store/items";

/** Posts an action for the person, or for `to`. Its task is blocked in the same commit. */
export async function askQuestion(
  context: InboxContext,
  room: Room,
  input: ParsedInputOf<typeof operations.askQuestion>,
  caller: Caller,
): Promise<QuestionView> {
  const { handle, text, options = [], task, to = OWNER } = input;
  const channel = roomChannel(room);
  const asker = await context.directory.readerOf(handle, caller);
  refuseMediatorsName(handle, "handle");
  if (asker.names.includes(addressOf(to))) {
    const detail = `to: ${handle} would be asking themselves. Name whom you ask, or if you are an agent, call under a name of your own.`;
    throw new HallError("invalid", detail, { fields: ["to"] });
  }

  const id = randomUUID();
  const record = (tx: Transaction, blocked?: Task): Promise<unknown> =>
    recordMessages(tx, channel, [
      {
        id,
        sender: handle,
        recipient: to.replace(/^@(?=\S)/, ""),
        type: "event",
        content: text,
        metadata: {
          kind: "action",
          question: { options: [...new Set(options)], task: blocked?.uid },
        },
        event: { kind: "action", status: "open" },
      },
    ]);

  if (task === undefined) await context.bus.transact(record);
  else {
    const reason = `${handle} asked ${to}: ${excerpt(text, 400)}`;
    await blockTask(context, room, { id: task, actor: handle, key: id, reason }, record);
  }

  const message = toMessage(await requireMessage(context.db.prisma, { channel }, id));
  const warnings = await checkAddresses(context, channel, message, caller.grant);

  return { ...toView(message), ...(warnings.length > 0 && { warnings }) };
}

/** Any message can be answered. It then waits for the one who answered no more. */
export async function answerQuestion(
  context: InboxContext,
  reader: Reader,
  { id, text }: { id: string; text: string },
): Promise<QuestionView> {
  const find = (): Promise<FoundMessage> =>
    requireMessage(context.db.prisma, { grant: reader.grant }, id);
  const row = await find();
  requireAnswerable(row, reader);
  refuseMediatorsName(reader.handle, "handle");

  // Of two answers at once, only the first may reach the task's journal.
  return context.db.withLock(`answer:${row.id}`, async () =>
    saveAnswer(context, reader, await find(), text),
  );
}

async function saveAnswer(
  context: InboxContext,
  reader: Reader,
  row: FoundMessage,
  text: string,
): Promise<QuestionView> {
  const channel = await requireChannel(context, row.channel);

  let message = toMessage(row);
  if (hasAnswer(row, text)) return toView(message);

  const record = async (tx: Transaction): Promise<void> => {
    message = await answerMessage(tx, channel, row, { text, by: reader.handle });
    await tx.db.inboxItem.updateMany({
      where: { messageId: row.id, recipient: { in: [...reader.names] }, readAt: null },
      data: { readAt: new Date() },
    });
  };
  const note = journalNote(row.content, text);
  const isRecorded = await freeTask(
    context,
    channel.room,
    message,
    { actor: reader.handle, note },
    record,
  );
  if (!isRecorded) await context.bus.transact(record);

  return toView(message);
}

/** Lifts a question's block. Resolves to false if it has no task, or the task has left the plan. */
export async function freeTask(
  context: InboxContext,
  room: Room,
  question: Message,
  change: { actor: string; note?: string },
  alongside: (tx: Transaction) => Promise<void>,
): Promise<boolean> {
  const uid = questionOf(question)?.task;
  if (!uid || !(await readPlan(context, room)).tasks.some((task) => task.uid === uid)) return false;

  await unblockTask(context, room, { ...change, id: uid, key: question.id }, alongside);
  return true;
}

/** An asker acts on the answer, so with tokens it can only be that of the one who was asked. */
function requireAnswerable(row: FoundMessage, { grant, names }: Reader): void {
  if (row.type.startsWith("coordination_")) {
    throw new HallError("conflict", "That is a session's own record. Reply in that session.");
  }

  const parties = [row.sender, row.recipient ?? ""].map(addressOf);
  const isOthers = row.recipient !== null && !parties.some((name) => names.includes(name));
  if (isOthers && !isOwner(grant)) {
    throw new HallError("forbidden", `That is for ${row.recipient} to answer.`, {
      code: "wrong_handle",
    });
  }
}

/** The question once it is resolved, or as it stands when the time is up. */
export async function awaitAnswer(
  context: InboxContext,
  reader: Reader,
  { id, timeoutS, signal }: { id: string; timeoutS: number; signal: AbortSignal },
): Promise<QuestionView> {
  const question = await longPoll(context.bus, {
    filter: { types: [MESSAGE_ENTRY] },
    timeoutS,
    signal,
    read: async () =>
      toView(toMessage(await requireMessage(context.db.prisma, { grant: reader.grant }, id))),
    isAnswer: ({ status }) => status === "resolved",
  });

  const isAsker = reader.names.includes(addressOf(question.from));
  if (isAsker && question.status === "resolved" && !signal.aborted) {
    await markAnswerRead(context, reader, question.id);
  }
  return question;
}

function toView(message: Message): QuestionView {
  const { options = [], task = null } = questionOf(message) ?? {};

  return {
    id: message.id,
    room: message.room_name,
    from: message.sender_handle,
    to: message.recipient_handle,
    text: message.content,
    options,
    task,
    status: eventOf(message)?.status ?? "resolved",
    answer: answerOf(message) ?? null,
    created_at: message.created_at,
  };
}
