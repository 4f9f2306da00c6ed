import * as z from "zod";
import { LIMITS } from "@/lib/platform/config/limits";
import { defineOperation } from "@/lib/platform/operations/define";
import {
  channelField,
  handleField,
  otherHandleField,
  pageFields,
  roomField,
  singleLine,
  withinBytes,
} from "@/lib/platform/operations/fields";
import { eventStatusSchema, messageSchema, postedTypeSchema } from "./message";
import { sinceSchema } from "./since";

export const contentField = withinBytes(
  z.string().regex(/\S/, "must not be empty"),
  LIMITS.messageBytes,
);

export const messageIdField = singleLine(64).describe("Its id, or the first 8 or more characters.");

export const warningsField = z
  .array(z.string())
  .optional()
  .describe("Present if it names somebody whom the Hall does not know.");

export const postMessage = defineOperation({
  name: "post_message",
  description:
    "Post a message or a typed event to a room. An Idempotency-Key header makes a retry safe.",
  method: "POST",
  path: "/api/rooms/{room}/messages",
  input: z.object({
    room: channelField,
    sender_handle: handleField,
    message_type: postedTypeSchema.default("broadcast"),
    content: contentField,
    recipient_handle: otherHandleField.nullish().describe("Whom it is for. Everyone can read it."),
    metadata: withinBytes(z.record(z.string(), z.unknown()), LIMITS.messageBytes)
      .nullish()
      .describe("With message_type event: {kind, ttl_seconds?, status?, payload?, provenance?}."),
  }),
  output: messageSchema.extend({ warnings: warningsField }),
  status: 201,
  access: "member",
  mutates: "state",
  actor: (input) => input.sender_handle,
});

export const messageQueryFields = {
  kind: singleLine(64).optional().describe("Only events of this kind."),
  status: z
    .enum([...eventStatusSchema.options, "unresolved"])
    .optional()
    .describe("Only actions and concerns with this status; unresolved is open or in_progress."),
  since: sinceSchema.optional(),
  sender: otherHandleField.optional(),
  recipient: otherHandleField.optional(),
  message_type: singleLine(64).optional(),
  exclude_type: singleLine(64)
    .optional()
    .describe("Leave out this message_type; coordination_* is all of the mediator's."),
  before: z.uuid().optional().describe("Only messages older than the one with this id."),
  ...pageFields(50, 1000),
};

export const messagePageSchema = z.object({
  messages: z.array(messageSchema),
  total: z.int().describe("How many match, on all pages."),
});

export const listMessages = defineOperation({
  name: "list_messages",
  description: "List a room's messages and events, newest first, those of its sessions included.",
  method: "GET",
  path: "/api/rooms/{room}/messages",
  input: z.object({ room: channelField, ...messageQueryFields }),
  output: messagePageSchema,
  access: "member",
  mutates: false,
});

export const getMessage = defineOperation({
  name: "get_message",
  description: "Read one message or event.",
  method: "GET",
  path: "/api/rooms/{room}/messages/{id}",
  input: z.object({ room: channelField, id: messageIdField }),
  output: messageSchema,
  access: "member",
  mutates: false,
});

export const setEventStatus = defineOperation({
  name: "set_event_status",
  description: "Move an action or a concern among open, in_progress and resolved.",
  method: "PATCH",
  path: "/api/rooms/{room}/messages/{id}",
  input: z.object({
    room: channelField,
    id: messageIdField,
    status: eventStatusSchema,
  }),
  output: messageSchema,
  access: "member",
  mutates: "state",
});

export const receiveGithubWebhook = defineOperation({
  name: "receive_github_webhook",
  description:
    "Take a signed GitHub webhook (pull request, issue, push, workflow run) and post it as a source event.",
  method: "POST",
  path: "/api/rooms/{room}/sources/github",
  input: z.object({ room: roomField }),
  output: z.object({
    status: z.enum(["posted", "ignored"]),
    message: messageSchema.optional(),
  }),
  access: "open",
  mutates: "state",
  signedBody: true,
});
