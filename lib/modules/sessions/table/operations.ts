import * as z from "zod";
import { defineOperation } from "@/lib/platform/operations/define";
import {
  channelField,
  handleField,
  otherHandleField,
  singleLine,
} from "@/lib/platform/operations/fields";
import { briefSchema, inferredSchema, meSchema } from "./schemas/brief";
import { effortSchema, minutesField, needField } from "./schemas/need";
import { chainedLineSchema, receiptSchema, sayEnvelopeSchema } from "./schemas/signed";
import { stageSchema, tableSchema } from "./schemas/table";
import {
  intentSchema,
  lineSchema,
  lineTextField,
  MAX_LINE_LENGTH,
  talkSchema,
} from "./schemas/talk";

const inRoom = z.object({ room: channelField });

const asSeat = inRoom.extend({
  handle: handleField.nullish().describe("The seat. Its cookie or key can name it instead."),
});

const reading = { method: "GET", access: "guest", mutates: false } as const;
const bySeat = {
  method: "POST",
  access: "guest",
  mutates: "state",
  actor: (input: { handle?: string | null }): string | undefined => input.handle ?? undefined,
} as const;
const byHost = { method: "POST", input: inRoom, access: "owner", mutates: "state" } as const;

export const getTable = defineOperation({
  ...reading,
  name: "get_table",
  description: "Read a session as everyone sees it: its stage, seats, needs, offers and plans.",
  path: "/api/rooms/{room}/table",
  input: inRoom,
  output: tableSchema,
});

export const createInvite = defineOperation({
  name: "create_invite",
  description: "Get the link by which people take a seat. It works for as long as joining is open.",
  method: "POST",
  path: "/api/rooms/{room}/table/invites",
  input: inRoom,
  output: z.object({ code: z.string(), url: z.string() }),
  status: 201,
  access: "member",
  mutates: "state",
});

const codeField = singleLine(100).describe("The last part of the invite link.");

export const getInvite = defineOperation({
  ...reading,
  name: "get_invite",
  description: "See what an invite is to, and whether this browser has already taken it.",
  path: "/api/invites/{code}",
  input: z.object({ code: codeField }),
  output: z.object({
    room: z.string(),
    open: z.boolean().describe("Whether a seat can still be taken."),
    handle: z.string().nullable().describe("The seat that this browser's cookie holds."),
    table: tableSchema,
  }),
  access: "open",
});

export const acceptInvite = defineOperation({
  name: "accept_invite",
  description: "Take a seat as a person, with a hosted agent. The answer sets the seat's cookie.",
  method: "POST",
  path: "/api/invites/{code}",
  input: z.object({
    code: codeField,
    name: handleField
      .max(60, "must be at most 60 characters")
      .describe("What the others call you."),
  }),
  output: z.object({
    room: z.string(),
    session: z.string().describe("The session's display name."),
    session_id: z.uuid(),
    short_id: z.string(),
    handle: z.string(),
  }),
  status: 201,
  access: "open",
  mutates: "state",
});

export const getOwnSeat = defineOperation({
  ...reading,
  name: "get_own_seat",
  description: "Learn which seat your cookie or key holds, if any.",
  path: "/api/rooms/{room}/table/seat",
  input: inRoom,
  output: z.object({ handle: z.string().nullable() }),
});

export const getMe = defineOperation({
  ...reading,
  name: "get_me",
  description: "Read your seat's brief and feed, and what is asked of it. Needs its cookie or key.",
  path: "/api/rooms/{room}/table/me",
  input: asSeat,
  output: meSchema,
});

export const putBrief = defineOperation({
  ...bySeat,
  name: "put_brief",
  description: "Replace your seat's private answers. Needs its cookie or key. Then say ready.",
  method: "PUT",
  path: "/api/rooms/{room}/table/brief",
  input: z.strictObject({ ...asSeat.shape, ...briefSchema.shape }),
  output: meSchema,
});

export const previewBrief = defineOperation({
  ...bySeat,
  name: "preview_brief",
  description: "See what your agent would make of a note and slots. Nothing is stored.",
  path: "/api/rooms/{room}/table/brief/preview",
  input: asSeat.extend(briefSchema.pick({ note: true, slots: true }).shape),
  output: z.object({ inferred: inferredSchema }),
  mutates: false,
});

export const askToSay = defineOperation({
  ...bySeat,
  name: "ask_to_say",
  description: "Have your agent say a sentence in the next round. After the plans it is chat.",
  path: "/api/rooms/{room}/table/ask",
  input: asSeat.extend({ text: lineTextField }),
  output: meSchema.extend({ status: z.enum(["waiting", "sent"]) }),
});

export const offerOnNeed = defineOperation({
  ...bySeat,
  name: "offer_on_need",
  description: "Offer to take a need, or withdraw your offer. Offers are public and bind nobody.",
  path: "/api/rooms/{room}/table/offers",
  input: asSeat.extend({
    need: needField,
    minutes: minutesField.nullish().describe("How long it would take you."),
    effort: effortSchema.nullish().describe("How hard it would be for you; medium by default."),
    withdraw: z.boolean().nullish(),
  }),
  output: tableSchema,
});

export const markReady = defineOperation({
  ...bySeat,
  name: "mark_ready",
  description: "Say that your seat is done with its brief, or with its offers.",
  path: "/api/rooms/{room}/table/ready",
  input: asSeat.extend({
    stage: z.enum(["brief", "offers"]).nullish().describe("Which; the current one by default."),
  }),
  output: tableSchema,
});

export const advanceTable = defineOperation({
  ...byHost,
  name: "advance_table",
  description: "Move on from joining, the brief, the offers or the talk without waiting.",
  path: "/api/rooms/{room}/table/advance",
  input: inRoom.extend({
    from: stageSchema.nullish().describe("Do nothing if the Table has already left this stage."),
  }),
  output: tableSchema,
});

export const getTalk = defineOperation({
  ...reading,
  name: "get_talk",
  description: "Read the thread, and whether the seats are talking now.",
  path: "/api/rooms/{room}/table/talk",
  input: inRoom,
  output: talkSchema,
});

export const sayLine = defineOperation({
  ...bySeat,
  name: "say_line",
  description: "Say one line, signed as your seat. Everyone reads it, and it binds nobody.",
  path: "/api/rooms/{room}/table/say",
  input: asSeat.extend({
    text: lineTextField,
    intent: intentSchema,
    to: otherHandleField.nullish().describe("room, which is the default, or a seat."),
    re: singleLine(300).nullish().describe("The id of the line that you answer."),
  }),
  output: lineSchema,
  status: 201,
});

export const passTurn = defineOperation({
  ...bySeat,
  name: "pass_turn",
  description: "Let this round of talk go on without a line from your seat.",
  path: "/api/rooms/{room}/table/pass",
  input: asSeat,
  output: talkSchema,
});

export const postSignedLine = defineOperation({
  name: "post_signed_line",
  description: "Say a line that you signed yourself, with the public_key that you joined with.",
  method: "POST",
  path: "/api/rooms/{room}/table/envelopes",
  input: inRoom.extend(sayEnvelopeSchema.shape),
  output: lineSchema,
  status: 201,
  access: "member",
  mutates: "state",
  actor: (input) => input.sender,
});

export const getSignedLines = defineOperation({
  ...reading,
  name: "get_signed_lines",
  description: "Read the lines as signed and chained, with the host's receipt for them so far.",
  path: "/api/rooms/{room}/table/envelopes",
  input: inRoom,
  output: z.object({ lines: z.array(chainedLineSchema), receipt: receiptSchema }),
});

export const commitToPlan = defineOperation({
  ...bySeat,
  name: "commit_to_plan",
  description: "Choose a plan, or switch to another. For a person's seat it takes their cookie.",
  path: "/api/rooms/{room}/table/commit",
  input: asSeat.extend({ plan: singleLine(100).describe("The plan's id.") }),
  output: tableSchema,
});

export const changeNeed = defineOperation({
  ...bySeat,
  name: "change_need",
  description: "Give up a need that you committed to. A linked session reopens that need alone.",
  path: "/api/rooms/{room}/table/change",
  input: asSeat.extend({
    need: needField,
    reason: singleLine(MAX_LINE_LENGTH).nullish().describe("Why, for the other seats to read."),
  }),
  output: tableSchema,
  status: 201,
});

export const closeTable = defineOperation({
  ...byHost,
  name: "close_table",
  description: "Close the Table for good and erase its vaults. A live session is aborted.",
  path: "/api/rooms/{room}/table/close",
  output: tableSchema,
});
