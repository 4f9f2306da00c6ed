import * as z from "zod";
import { itemKindSchema } from "@/lib/modules/inbox/contract";
import { sinceSchema } from "@/lib/modules/messages/contract";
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
  is_cut: z.boolean().optional().describe("Whether the message goes on after `text`."),
  inbox_kind: itemKindSchema.optional().describe("The finer kind of an item from the inbox."),
  message_id: z.uuid().optional().describe("The message that it is, which can be answered."),
  options: z.array(z.string()).optional().describe("A question's."),
  about: z.string().optional().describe("For an answer: the start of what it answers."),
  task: z
    .object({ uid: z.string(), title: z.string() })
    .optional()
    .describe("The task that it is, or that waits for it."),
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

const sourceSchema = z.object({
  type: z.enum(["task", "session", "memory", "message", "plan", "forecast", "inbox"]),
  id: z.string().describe("A task's uid, a session's short id, a key, or another id."),
});

const digestLineSchema = z.object({
  room: z.string().nullable(),
  text: z.string(),
  by: z.array(z.string()).describe("Who did it, decided it or is held up."),
  note: z.string().nullable().describe("Such as where the work is, or why it is stuck."),
  at: timestampField.nullable(),
  source: sourceSchema,
});

const digestPartSchema = z.object({
  lines: z.array(digestLineSchema).describe("The newest 50."),
  total: z.int(),
});

const digestSchema = z.object({
  since: timestampField.nullable().describe("Null for a reader who has never looked."),
  until: timestampField,
  done: digestPartSchema.describe("Tasks that were finished."),
  landed: digestPartSchema.describe("Finished earlier, and merged into the base branch since."),
  unlanded: digestPartSchema.describe("Finished earlier, and still not in the base branch."),
  decided: digestPartSchema.describe("Agreements, and notes under decisions/."),
  stuck: digestPartSchema.describe("What is held up now, since whenever."),
  needs: digestPartSchema.describe("What waits for the reader now."),
});

export type DigestLine = z.infer<typeof digestLineSchema>;
export type DigestPart = z.infer<typeof digestPartSchema>;
export type Digest = z.infer<typeof digestSchema>;

const readerField = handleField.optional().describe("The reader; else the caller, or the person.");

export const getDigest = defineOperation({
  name: "get_digest",
  description: "Since you left: what got done and decided, what is stuck, and what needs you.",
  method: "GET",
  path: "/api/digest",
  input: z.object({ handle: readerField, since: sinceSchema.optional() }),
  output: digestSchema,
  access: "member",
  scope: "filtered",
  mutates: false,
});

export const markDigestRead = defineOperation({
  name: "mark_digest_read",
  description:
    "Say that you have seen the digest. After half an hour without a look, it starts from the last one.",
  method: "POST",
  path: "/api/digest/read",
  input: z.object({
    handle: readerField,
    until: timestampField.optional().describe("That of the digest which was seen; else now."),
    clear: z.boolean().optional().describe("Start from there at once."),
  }),
  output: z.void(),
  access: "member",
  scope: "filtered",
  mutates: "state",
});
