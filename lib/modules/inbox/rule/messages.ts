import { MEDIATOR_HANDLE } from "@/lib/modules/access/contract";
import {
  addressOf,
  answerOf,
  eventOf,
  EVERYONE,
  findAddressee,
  findMentions,
  type Message,
  OWNER,
  postedTypeSchema,
  questionOf,
  replyOf,
} from "@/lib/modules/messages/contract";
import { readDisplayName } from "@/lib/modules/rooms/contract";
import { excerpt } from "@/lib/platform/text/format";
import type { ItemKind, NextStep } from "../item";
import { ANYONE, type Delivery, type Effect, type Names } from "./delivery";
import { noteSubject } from "./tasks";

const POSTED: readonly string[] = postedTypeSchema.options;

export function messageEffects(message: Message, names: Names): Effect[] {
  if (!POSTED.includes(message.message_type)) return [];
  if (message.moved_by !== undefined) return statusEffects(message);

  const kind = kindOf(message);
  const named = namesIn(message, names);
  const reply = replyOf(message);
  const item = { from: message.sender_handle, messageId: message.id };
  // A mention in a pull request's title is an outsider's, and must not wake anybody.
  const needs = eventOf(message)?.kind !== "source_event";
  const addressees = [
    ...named.filter((name) => !EVERYONE.includes(name) && name !== addressOf(MEDIATOR_HANDLE)),
    ...(kind === "concern" ? [OWNER] : []),
  ];

  const deliveries = oncePerReader(addressees, names).map((to): Delivery => ({
    ...item,
    ...stepFor(kind, message.id.slice(0, 8)),
    to,
    kind,
    needs,
    subject: reply && `outcome:${reply.answers}`,
  }));

  const isToAll = named.some((name) => EVERYONE.includes(name));
  const isPersonsWord =
    kind === "message" &&
    !message.recipient_handle &&
    !readDisplayName(message.room_name) &&
    !named.some((name) => names.known.includes(name)) &&
    !findAddressee(message.content) &&
    names.person.includes(addressOf(message.sender_handle));

  if (!isToAll && !isPersonsWord) return deliveries;

  return [
    ...deliveries,
    { ...item, to: ANYONE, except: addressees, kind: "announcement", needs: isToAll && needs },
  ];
}

/** The addresses of a message's recipient and of those that it mentions. */
function namesIn(
  { recipient_handle: recipient, content }: Pick<Message, "recipient_handle" | "content">,
  { known }: Names,
): string[] {
  return [...(recipient ? [recipient] : []), ...findMentions(content, known)].map(addressOf);
}

function oncePerReader(addresses: readonly string[], { person }: Names): string[] {
  const own = addresses.find((address) => person.includes(address));
  return [...new Set(addresses)].filter((address) => address === own || !person.includes(address));
}

function kindOf(message: Message): ItemKind {
  const { kind } = eventOf(message) ?? {};

  if (kind === "action") return questionOf(message) ? "question" : "action";
  if (kind === "concern") return "concern";
  return replyOf(message) ? "answer" : "message";
}

function stepFor(kind: ItemKind, id: string): NextStep {
  if (kind === "question") {
    return { command: `answer ${id} TEXT`, tool: `the events tool with action answer, id ${id}` };
  }
  if (kind !== "action" && kind !== "concern") return {};

  return { command: `event resolve ${id}`, tool: `the events tool with action resolve, id ${id}` };
}

/** What a task's journal keeps of a question about it. */
export function journalNote(question: string, answer: string): string {
  return `Asked: ${excerpt(question, 200)} Answer: ${answer}`;
}

/** Whoever posted an action or a concern hears how it goes. An answer says so by itself. */
function statusEffects(message: Message): Effect[] {
  const { kind, status } = eventOf(message) ?? {};
  const question = questionOf(message);
  const answer = answerOf(message);
  const note = answer && journalNote(message.content, answer.text);
  // The asker need not also hear that its task is free again, with the answer in its journal.
  const unblocking =
    question?.task && status === "resolved"
      ? [{ withdraw: noteSubject(question.task, message.sender_handle, note) }]
      : [];
  if (status === "resolved" && answer) return unblocking;

  const verb = { open: "reopened", in_progress: "started on", resolved: "resolved" }[
    status ?? "open"
  ];
  return [
    ...unblocking,
    {
      to: message.sender_handle,
      kind: "status",
      // An asker is waiting, and no answer will come.
      needs: question !== undefined && status === "resolved",
      from: message.moved_by,
      subject: `outcome:${message.id}`,
      text: `${message.moved_by ?? "Somebody"} ${verb} your ${question ? "question" : kind} in ${message.room_name}: “${excerpt(message.content)}”`,
    },
  ];
}
