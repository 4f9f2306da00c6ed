import * as z from "zod";
import { roomSchema } from "@/lib/modules/rooms/contract";
import { sessionSummarySchema } from "@/lib/modules/sessions/contract";
import { defineOperation } from "@/lib/platform/operations/define";
import { handleField, timestampField } from "@/lib/platform/operations/fields";

const roomCardSchema = roomSchema.extend({
  title: z.string().nullable(),
  open_tasks: z.int(),
  done_tasks: z.int(),
  open_concerns: z.int().describe("Open or in progress."),
  open_actions: z.int().describe("Open or in progress."),
  memories: z.int(),
  active_at: timestampField.describe("Its last message or change to memory, else its creation."),
  session: sessionSummarySchema.nullable().describe("The live session, else the latest."),
});

export type RoomCard = z.infer<typeof roomCardSchema>;

const waitingItemSchema = z.object({
  id: z.string().describe("Stays the same for as long as the same thing waits."),
  kind: z.enum(["turn", "stalled", "concern", "action", "message", "contested", "failed", "task"]),
  room: z.string(),
  text: z.string().describe("The start of the message or the task, or the session's topic."),
  handles: z
    .array(z.string())
    .describe("Who sent it, owes a reply or the task, or held the seats."),
  session: z.string().optional().describe("The short id of the session that it concerns."),
  slug: z.string().optional().describe("The plan file that holds the task."),
  since: timestampField,
});

export type WaitingItem = z.infer<typeof waitingItemSchema>;

const overviewSchema = z.object({
  rooms: z.array(roomCardSchema).describe("By name."),
  waiting: z.array(waitingItemSchema).describe("What holds agents up first, then newest first."),
  more_waiting: z.int().describe("How many older ones `waiting` leaves out."),
});

export type Overview = z.infer<typeof overviewSchema>;

export const getOverview = defineOperation({
  name: "get_overview",
  description: "Read how every room stands, and what waits for a person.",
  method: "GET",
  path: "/api/overview",
  input: z.object({
    handle: handleField.optional().describe("The person, so that what is sent to them waits too."),
  }),
  output: overviewSchema,
  access: "member",
  scope: "filtered",
  mutates: false,
});
