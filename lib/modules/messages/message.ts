import * as z from "zod";
import type { LogEntry } from "@/lib/platform/events";
import { singleLine, timestampField } from "@/lib/platform/operations/fields";

/** What an agent or a person may post. The mediator adds the `coordination_*` types. */
export const postedTypeSchema = z.enum(["broadcast", "announce", "direct", "delegate", "event"]);

export const eventStatusSchema = z.enum(["open", "in_progress", "resolved"]);

export type EventStatus = z.infer<typeof eventStatusSchema>;

/** The kinds of event that move among statuses, and so make up the ledger. */
export const LEDGER_KINDS: readonly string[] = ["action", "concern"];

const TEN_YEARS_S = 10 * 365 * 86_400;

export const provenanceSchema = z.object({
  type: z.enum(["pr", "commit", "issue", "page", "message"]),
  ref: singleLine(500).describe("Such as org/repo#48."),
  url: z.url({ protocol: /^https?$/, error: "must be an http or https address" }).nullish(),
});

export const eventMetadataSchema = z.looseObject({
  kind: singleLine(64).describe("action, concern, source_event, or a kind of your own."),
  ttl_seconds: z.number().positive().max(TEN_YEARS_S).nullish().describe("Gone after this long."),
  status: eventStatusSchema.nullish().describe("For an action or a concern; open by default."),
  payload: z.record(z.string(), z.unknown()).nullish().describe("Structured details."),
  provenance: z.array(provenanceSchema).max(100).nullish().describe("Where it came from."),
});

export type EventMetadata = z.infer<typeof eventMetadataSchema>;

export const messageSchema = z.object({
  id: z.uuid(),
  room_name: z.string().describe("The room's name, or the session's display name."),
  sender_handle: z.string(),
  recipient_handle: z.string().nullable(),
  message_type: z.string(),
  content: z.string(),
  metadata: z.record(z.string(), z.unknown()).nullable(),
  created_at: timestampField,
  moved_by: z
    .string()
    .nullish()
    .describe("Present when an event comes again with a new status: who set it, if known."),
});

export type Message = z.infer<typeof messageSchema>;

/** A message's metadata if it is an event, which was checked when it was posted. */
export function eventOf(message: Message): EventMetadata | undefined {
  return message.message_type === "event" ? (message.metadata as EventMetadata) : undefined;
}

export const questionSchema = z.object({
  options: z.array(z.string()).describe("Answers to choose from. Any other may be given."),
  task: z.string().optional().describe("The uid of the task that is blocked until the answer."),
});

export const answerSchema = z.object({ text: z.string(), by: z.string() });

export type Answer = z.infer<typeof answerSchema>;

export type Question = z.infer<typeof questionSchema>;

/** Present on an action that was posted as a question. */
export function questionOf({ metadata }: Pick<Message, "metadata">): Question | undefined {
  const isAsked = metadata?.kind === "action" && metadata.question !== undefined;
  return isAsked ? questionSchema.safeParse(metadata.question).data : undefined;
}

/** Present on an action or a concern that an answer resolved. */
export function answerOf({ metadata }: Message): Answer | undefined {
  return metadata?.answer === undefined ? undefined : answerSchema.safeParse(metadata.answer).data;
}

const replySchema = z.object({ answers: z.uuid(), about: z.string() });

/** Present on an answer: the id of the message that it answers, and that message's start. */
export function replyOf({
  metadata,
}: Pick<Message, "metadata">): z.infer<typeof replySchema> | undefined {
  return metadata?.answers === undefined ? undefined : replySchema.safeParse(metadata).data;
}

/** The log's `type` of a message, which on a stream has no such field. */
export const MESSAGE_ENTRY = "message";

/** The entry's item, if it is a message. */
export function readMessageEntry({ type, data }: LogEntry): Message | undefined {
  return type === MESSAGE_ENTRY ? (JSON.parse(data) as Message) : undefined;
}
