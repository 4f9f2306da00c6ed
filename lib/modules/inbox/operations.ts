import * as z from "zod";
import { messageSchema } from "@/lib/modules/messages/contract";
import { planChangeSchema } from "@/lib/modules/plan/contract";
import { askSchema } from "@/lib/modules/sessions/contract";
import { defineOperation, type OutputOf } from "@/lib/platform/operations/define";
import {
  handleField,
  otherHandleField,
  roomField,
  timestampField,
} from "@/lib/platform/operations/fields";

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
