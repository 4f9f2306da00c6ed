import * as z from "zod";
import {
  answerSchema,
  contentField,
  messageIdField,
  messageSchema,
  warningsField,
} from "@/lib/modules/messages/contract";
import { planChangeSchema } from "@/lib/modules/plan/contract";
import { askSchema } from "@/lib/modules/sessions/contract";
import { defineEvent } from "@/lib/platform/events";
import { defineOperation, type OutputOf } from "@/lib/platform/operations/define";
import {
  handleField,
  otherHandleField,
  roomField,
  singleLine,
  timestampField,
} from "@/lib/platform/operations/fields";
import { itemSchema } from "./item";

/** The person has read or dismissed something, which their other windows should know. */
export const inboxChanged = defineEvent("inbox_changed", {});

const readerField = handleField
  .optional()
  .describe("Whose inbox; else the caller's, or the person's.");

const waitFields = {
  handle: readerField,
  room: roomField
    .optional()
    .describe("A room whose open tasks to hear of, besides those called in."),
  timeout_s: z.number().min(0).max(3600).default(0).describe("How long to wait for an item."),
};

const inboxSchema = z.object({
  items: z.array(itemSchema).describe("What sessions want, then the rest, oldest first."),
  more: z.int().describe("How many others are unread."),
});

export type Inbox = z.infer<typeof inboxSchema>;

export const takeInbox = defineOperation({
  name: "take_inbox",
  description:
    "Read your unread items, waiting for one if need be. Each is given once, but for what a session still wants.",
  method: "POST",
  path: "/api/inbox/take",
  input: z.object(waitFields),
  output: inboxSchema,
  access: "member",
  scope: "filtered",
  mutates: "state",
  actor: (input) => input.handle,
});

export const peekInbox = defineOperation({
  name: "peek_inbox",
  description:
    "List unread items, waiting for one if need be. It uses none up, is no sighting and renews no claim.",
  method: "GET",
  path: "/api/inbox",
  input: z.object({
    ...waitFields,
    needs: z.boolean().optional().describe("Only the items that need the reader."),
    known: singleLine(8000).optional().describe("Ids of items to leave out, with commas between."),
  }),
  output: inboxSchema,
  access: "member",
  scope: "filtered",
  mutates: false,
  passive: true,
  actor: (input) => input.handle,
});

export const dismissItems = defineOperation({
  name: "dismiss_items",
  description: "Take items out of your inbox, and out of what waits for a person, unanswered.",
  method: "POST",
  path: "/api/inbox/dismiss",
  input: z.object({
    handle: readerField,
    ids: z.array(singleLine(400)).min(1).max(200).describe("From the inbox or the overview."),
  }),
  output: z.void(),
  access: "member",
  scope: "filtered",
  mutates: "state",
  actor: (input) => input.handle,
});

const questionViewSchema = z.object({
  id: z.uuid().describe("That of its message, which is an action."),
  room: z.string(),
  from: z.string(),
  to: z.string().nullable(),
  text: z.string(),
  options: z.array(z.string()),
  task: z.string().nullable().describe("The uid of the task that waits for the answer."),
  status: z.enum(["open", "in_progress", "resolved"]),
  answer: answerSchema.nullable().describe("Null until it comes, or if it was resolved with none."),
  created_at: timestampField,
  warnings: warningsField,
});

export type QuestionView = z.infer<typeof questionViewSchema>;

export const askQuestion = defineOperation({
  name: "ask_question",
  description: "Ask the person, or an agent. The question waits for them until it is answered.",
  method: "POST",
  path: "/api/rooms/{room}/questions",
  input: z.object({
    room: roomField,
    handle: handleField.describe("Who is asking."),
    text: contentField,
    options: z.array(singleLine(200)).max(12).optional().describe("Answers to choose from."),
    task: singleLine(300).optional().describe("A task to block until the answer."),
    to: otherHandleField.optional().describe("The person, unless given."),
  }),
  output: questionViewSchema,
  status: 201,
  access: "member",
  mutates: "state",
  actor: (input) => input.handle,
});

export const getQuestion = defineOperation({
  name: "get_question",
  description: "Read a question, waiting for its answer if need be.",
  method: "GET",
  path: "/api/questions/{id}",
  input: z.object({
    id: messageIdField,
    handle: handleField.optional().describe("The asker, who is then not told the answer again."),
    timeout_s: waitFields.timeout_s.describe("How long to wait for the answer."),
  }),
  output: questionViewSchema,
  access: "member",
  scope: "filtered",
  mutates: false,
  actor: (input) => input.handle,
});

export const answerQuestion = defineOperation({
  name: "answer_question",
  description:
    "Answer a question, or any message: its sender is told, it is resolved, and its task goes on.",
  method: "POST",
  path: "/api/questions/{id}/answer",
  input: z.object({
    id: messageIdField,
    handle: handleField.optional().describe("Who answers; else the caller, or the person."),
    text: contentField,
  }),
  output: questionViewSchema,
  access: "member",
  scope: "filtered",
  mutates: "state",
  actor: (input) => input.handle,
});

export const getBriefing = defineOperation({
  name: "get_briefing",
  description:
    "Catch up on a room in one call: what waits for you, your claims, open tasks, concerns and actions, the latest decisions and failures, and who else is working.",
  method: "GET",
  path: "/api/rooms/{room}/agent-context",
  input: z.object({
    room: roomField,
    handle: handleField.optional().describe("Whom it is for."),
    budget: z
      .int()
      .min(50)
      .max(100_000)
      .default(1500)
      .describe("The most tokens that it may take."),
  }),
  output: z.object({
    room: z.string(),
    handle: z.string().nullable(),
    generated_at: timestampField,
    context: z.string().describe("The briefing, in markdown."),
  }),
  access: "member",
  mutates: false,
  actor: (input) => input.handle,
});

export const listAsks = defineOperation({
  name: "list_asks",
  description: "List what live sessions are waiting for from one agent.",
  method: "GET",
  path: "/api/agents/{handle}/asks",
  input: z.object({ handle: handleField, room: roomField.optional() }),
  output: z.object({ asks: z.array(askSchema) }),
  access: "member",
  scope: "filtered",
  mutates: false,
  actor: (input) => input.handle,
});

export const awaitNews = defineOperation({
  name: "await_news",
  description:
    "Wait until someone else posts in the room, moves an event or opens a task, or a session wants something of you. All three lists are empty if the time runs out.",
  method: "GET",
  path: "/api/rooms/{room}/news",
  input: z.object({
    room: roomField,
    handle: handleField.optional().describe("Who is waiting."),
    sender: otherHandleField
      .optional()
      .describe("Wait for a message from this one, and nothing else."),
    after: z.int().min(0).optional().describe("The last answer's cursor; else from now on."),
    timeout_s: z.number().min(0).max(3600).default(25).describe("How long to wait."),
  }),
  output: z.object({
    messages: z.array(messageSchema).describe("Oldest first, without a session's own records."),
    tasks: planChangeSchema.shape.tasks.describe("Those that others added, reworded or unticked."),
    asks: z.array(askSchema).describe("Given at once, until they are answered."),
    cursor: z.int().describe("Send it as `after`, and nothing between two calls is missed."),
  }),
  access: "member",
  mutates: false,
  actor: (input) => input.handle,
});

export type News = OutputOf<typeof awaitNews>;

export function hasNews({ messages, tasks, asks }: News): boolean {
  return messages.length + tasks.length + asks.length > 0;
}
