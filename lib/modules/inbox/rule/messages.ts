import {
  addressOf,
  answerOf,
  eventOf,
  EVERYONE,
  findMentions,
  type Message,
  OWNER,
  postedTypeSchema,
  questionOf,
} from "@/lib/modules/messages/contract";
import { excerpt } from "@/lib/platform/text/format";
import type { ItemKind, NextStep } from "../item";
import { ANYONE, type Delivery, type Effect, type Names } from "./delivery";

const POSTED: readonly string[] = postedTypeSchema.options;

export function messageEffects(message: Message, names: Names): Effect[] {
  if (!POSTED.includes(message.message_type)) return [];
  if (message.moved_by !== undefined) return statusEffects(message);

  const kind = kindOf(message);
  const named = namesIn(message, names);
  const item = { from: message.sender_handle, messageId: message.id };
  // A mention in a pull request's title is an outsider's, and must not wake anybody.
  const needs = eventOf(message)?.kind !== "source_event";
  const addressees = [
    ...named.filter((name) => !EVERYONE.includes(name)),
    ...(kind === "concern" ? [OWNER] : []),
  ];

  const deliveries = oncePerReader(addressees, names).map((to): Delivery => ({
    ...item,
    ...stepFor(kind, message.id.slice(0, 8)),
    to,
    kind,
    needs,
  }));

  const isToAll = named.some((name) => EVERYONE.includes(name));
  const isPersonsWord =
    kind === "message" &&
    addressees.length === 0 &&
    names.person.includes(addressOf(message.sender_handle));

  return isToAll || isPersonsWord
    ? [...deliveries, { ...item, to: ANYONE, kind: "announcement", needs: isToAll && needs }]
    : deliveries;
}

/** The addresses of a message's recipient and of those that it mentions. */
export function namesIn(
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
  return typeof message.metadata?.answers === "string" ? "answer" : "message";
}

function stepFor(kind: ItemKind, id: string): NextStep {
  if (kind === "question") {
    return { command: `answer ${id} TEXT`, tool: `the events tool with action answer, id ${id}` };
  }
  if (kind !== "action" && kind !== "concern") return {};

  return { command: `event resolve ${id}`, tool: `the events tool with action resolve, id ${id}` };
}

/** Whoever posted an action or a concern hears how it goes. An answer says so by itself. */
function statusEffects(message: Message): Effect[] {
  const { kind, status } = eventOf(message) ?? {};
  const subject = `status:${message.id}`;
  if (status === "resolved" && answerOf(message)) return [{ withdraw: subject }];

  const verb = { open: "reopened", in_progress: "started on", resolved: "resolved" }[
    status ?? "open"
  ];
  const question = questionOf(message);

  return [
    {
      to: message.sender_handle,
      kind: "status",
      // An asker is waiting, and no answer will come.
      needs: question !== undefined && status === "resolved",
      from: message.moved_by,
      subject,
      text: `${message.moved_by ?? "Somebody"} ${verb} your ${question ? "question" : kind} in ${message.room_name}: “${excerpt(message.content)}”`,
    },
  ];
}
