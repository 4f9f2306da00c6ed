import * as z from "zod";
import { messagePageSchema, messageQueryFields } from "@/lib/modules/messages/contract";
import { LIMITS } from "@/lib/platform/config/limits";
import { defineOperation } from "@/lib/platform/operations/define";
import {
  channelField,
  handleField,
  otherHandleField,
  pageFields,
  roomField,
  singleLine,
} from "@/lib/platform/operations/fields";
import { readEpisodeUrn } from "./l9/names";
import { attachmentFields, attachmentsSchema } from "./schemas/attachments";
import { envelopeSchema, postedEnvelopeSchema, senderOf } from "./schemas/envelope";
import { allowNewField, attachedFields, byIssue, offerField, optionsField } from "./schemas/offer";
import { preferencesSchema } from "./schemas/preferences";
import { actionSchema, replySchema } from "./schemas/reply";
import {
  negotiationStatusSchema,
  sessionDetailSchema,
  sessionSummarySchema,
  stateSchema,
} from "./schemas/session";
import { awaitResultSchema } from "./schemas/tick";
import { needsField, slotsField } from "./table/schemas/need";
import { publicKeyField } from "./table/schemas/signed";
import { awaitAsRestText } from "./views/await-as-text";

export const spawnSession = defineOperation({
  name: "spawn_session",
  description: "Open a session for one decision. Returns the room's live session if it has one.",
  method: "POST",
  path: "/api/rooms/{room}/sessions/spawn",
  input: z.object({
    room: roomField,
    topic: singleLine(500).nullish().describe("What is to be decided."),
    issues: byIssue(optionsField.min(1, "must have at least one option"))
      .nullish()
      .describe("A fixed agenda: {issue: [option, …]}."),
    ...attachmentFields,
    needs: needsField.nullish().describe("Work to divide, in place of issues."),
    slots: slotsField.nullish().describe("With needs: the times at which to meet, to choose from."),
    expect: z
      .array(otherHandleField)
      .max(LIMITS.seats)
      .nullish()
      .describe("Who must join. The rounds start as soon as all have."),
    join_window_s: z.number().min(0).max(604_800).nullish().describe("From the first join."),
    n_steps: z.int().min(1).max(200).nullish().describe("The most rounds to play."),
  }),
  output: z.object({
    session_room: z.string().describe("The session's display name."),
    coordination_session_id: z.uuid(),
    short_id: z.string(),
    parent: z.string(),
    created: z.boolean().describe("False if the session was already live."),
  }),
  status: 201,
  access: "member",
  mutates: "state",
});

export const joinSession = defineOperation({
  name: "join_session",
  description: "Take a seat in the room's live session, opening one if need be. Then await a tick.",
  method: "POST",
  path: "/api/rooms/{room}/sessions",
  input: z.object({
    room: channelField,
    agent_handle: handleField,
    intent: z.string().trim().max(8000).nullish().describe("Public: what you want, in words."),
    position: offerField.nullish().describe("Public: your favourite option for each issue."),
    preferences: preferencesSchema.nullish(),
    ...attachmentFields,
    skip_talk: z.boolean().nullish().describe("On plain issues: the talk need not wait for you."),
    public_key: publicKeyField.nullish(),
    allow_new: allowNewField,
  }),
  output: z.object({
    id: z.uuid().describe("The seat's."),
    coordination_session_id: z.uuid(),
    session_room: z.string().describe("The session's display name."),
    short_id: z.string(),
    agent_handle: z.string(),
    intent: z.string().nullable(),
    seat_key: z.string().optional().describe("Given once. Send it as X-Seat-Key."),
    state: stateSchema,
    join_window_ends_at: sessionSummarySchema.shape.join_window_ends_at,
  }),
  status: 201,
  access: "member",
  mutates: "state",
  actor: (input) => input.agent_handle,
});

export const attachToOptions = defineOperation({
  name: "attach_to_options",
  description:
    "Describe options or attach tasks to them, as a seat or the opener. If that changes the standing offer, the seats are asked again.",
  method: "POST",
  path: "/api/rooms/{room}/negotiation/attach",
  input: z.object({
    room: channelField,
    handle: handleField,
    ...attachmentsSchema.shape,
    allow_new: allowNewField,
  }),
  output: z.object({
    session: z.string().describe("The session's display name."),
    from_round: z.int().describe("The round from which ticks show all of this."),
    ...attachedFields,
  }),
  access: "member",
  mutates: "state",
  actor: (input) => input.handle,
});

export const getNegotiation = defineOperation({
  name: "get_negotiation",
  description: "Read how the room's live session stands, or else how its latest one ended.",
  method: "GET",
  path: "/api/rooms/{room}/negotiation",
  input: z.object({ room: channelField }),
  output: negotiationStatusSchema,
  access: "guest",
  mutates: false,
});

export const awaitNegotiation = defineOperation({
  name: "await_negotiation",
  description:
    "Wait for a tick to answer, for a turn to talk, or for the outcome. Reading consumes nothing, so an outcome is given again at once: wait for new work with await_news.",
  method: "GET",
  path: "/api/rooms/{room}/negotiation/await",
  input: z.object({
    room: channelField,
    handle: handleField,
    timeout_s: z.number().min(0).max(3600).default(25).describe("How long to wait."),
  }),
  output: awaitResultSchema,
  access: "member",
  mutates: false,
  actor: (input) => input.handle,
  asText: awaitAsRestText,
});

const replyReceiptSchema = z.object({
  status: z.enum(["recorded", "repeated"]),
  session: z.string(),
  round: z.int().describe("The round that it answered."),
  action: actionSchema,
  state: stateSchema,
  waiting_for: z.array(z.string()).describe("Who has yet to answer that round."),
  l9: envelopeSchema,
});

export const replyToTick = defineOperation({
  name: "reply_to_tick",
  description: "Answer the standing offer: accept, reject, counter_offer or walk_away.",
  method: "POST",
  path: "/api/rooms/{room}/negotiation/reply",
  input: z.object({
    room: channelField,
    handle: handleField,
    ...replySchema.shape,
    ...attachmentFields,
  }),
  output: replyReceiptSchema,
  access: "guest",
  mutates: "state",
  actor: (input) => input.handle,
});

const steering = { output: negotiationStatusSchema, mutates: "state" } as const;

export const startNegotiation = defineOperation({
  ...steering,
  name: "start_negotiation",
  description:
    "Close the join window now and start the rounds. With fewer than two seats, the session fails.",
  method: "POST",
  path: "/api/rooms/{room}/negotiation/start",
  input: z.object({ room: channelField }),
  access: "member",
});

export const abortNegotiation = defineOperation({
  ...steering,
  name: "abort_negotiation",
  description: "End the live session with no agreement.",
  method: "POST",
  path: "/api/rooms/{room}/negotiation/abort",
  input: z.object({
    room: channelField,
    reason: z.string().trim().max(2000).nullish().describe("Why, for the record."),
  }),
  access: "member",
});

export const decideNegotiation = defineOperation({
  ...steering,
  name: "decide_negotiation",
  description: "Settle a stuck session as its owner. It is recorded as decided, and never scored.",
  method: "POST",
  path: "/api/rooms/{room}/negotiation/decide",
  input: z.object({
    room: channelField,
    offer: offerField.describe("{issue: option}. The rest comes from the standing offer."),
    allow_new: allowNewField,
  }),
  access: "owner",
});

export const dropSeat = defineOperation({
  ...steering,
  name: "drop_seat",
  description: "Go on without a seat that no longer answers, or an expected agent that never came.",
  method: "DELETE",
  path: "/api/rooms/{room}/negotiation/seats/{handle}",
  input: z.object({ room: channelField, handle: otherHandleField }),
  access: "owner",
});

const ownPreferences = {
  path: "/api/rooms/{room}/negotiation/seats/{handle}/preferences",
  output: z.object({ handle: z.string(), preferences: preferencesSchema.nullable() }),
  access: "member",
  actor: (input: { handle: string }): string => input.handle,
} as const;

export const getPreferences = defineOperation({
  ...ownPreferences,
  name: "get_preferences",
  description: "Read your seat's private preferences. Needs X-Seat-Key.",
  method: "GET",
  input: z.object({ room: channelField, handle: handleField }),
  mutates: false,
});

export const setPreferences = defineOperation({
  ...ownPreferences,
  name: "set_preferences",
  description: "Replace your seat's private preferences, also between rounds. Needs X-Seat-Key.",
  method: "PUT",
  input: z.object({ room: channelField, handle: handleField, preferences: preferencesSchema }),
  mutates: "state",
});

export const listSessions = defineOperation({
  name: "list_sessions",
  description: "List sessions, newest first.",
  method: "GET",
  path: "/api/coordination-sessions",
  input: z.object({
    parent_room: roomField.optional(),
    state: z
      .enum([...stateSchema.options, "live"])
      .optional()
      .describe("live is idle, waiting or negotiating."),
    ...pageFields(50, 500),
  }),
  output: z.array(sessionSummarySchema),
  access: "member",
  scope: "filtered",
  mutates: false,
});

const sessionFields = {
  id: singleLine(200).describe("The session's id, short id or display name."),
  parent_room: roomField.optional().describe("Look only in this room."),
};

export const getSession = defineOperation({
  name: "get_session",
  description: "Read a session: its seats, every round's offer and answers, and its outcome.",
  method: "GET",
  path: "/api/coordination-sessions/{id}",
  input: z.object(sessionFields),
  output: sessionDetailSchema,
  access: "guest",
  scope: "session",
  mutates: false,
});

export const listSessionMessages = defineOperation({
  name: "list_session_messages",
  description: "List a session's messages, newest first.",
  method: "GET",
  path: "/api/coordination-sessions/{id}/messages",
  input: z.object({ ...sessionFields, ...messageQueryFields }),
  output: messagePageSchema,
  access: "guest",
  scope: "session",
  mutates: false,
});

export const postEnvelope = defineOperation({
  name: "post_envelope",
  description:
    "Take an L9 envelope: an exchange is a reply to its session, and a knowledge query searches its room.",
  method: "POST",
  path: "/api/l9/messages",
  input: postedEnvelopeSchema,
  output: envelopeSchema,
  access: "member",
  roomOf: ({ header }) => readEpisodeUrn(header.message.episode)?.room,
  mutates: "state",
  actor: senderOf,
});
