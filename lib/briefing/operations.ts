import * as z from "zod";
import { defineOperation } from "@/lib/operations/define";
import { handleField, roomField, timestampField } from "@/lib/operations/fields";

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

export const askSchema = z.object({
  room: z.string(),
  session: z.string().describe("The session's display name."),
  topic: z.string().nullable(),
  kind: z.enum(["join", "offer", "talk", "commit", "reply"]),
  round: z.int().optional(),
});

export type Ask = z.infer<typeof askSchema>;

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
