import * as z from "zod";
import { timestampField } from "@/lib/platform/operations/fields";
import { changeSchema, stageSchema } from "../table/schemas/table";
import { agendaFields, offerSchema } from "./offer";
import { outcomeSchema } from "./outcome";
import { qualityFields, teamPriorSchema } from "./quality";
import { answerSchema, revisionCauseSchema } from "./reply";

export const stateSchema = z.enum(["idle", "waiting", "negotiating", "complete", "failed"]);

export type State = z.infer<typeof stateSchema>;

export const positionSchema = z.object({
  handle: z.string(),
  intent: z.string().nullable(),
  position: offerSchema.nullable(),
});

const seatSchema = positionSchema.extend({
  kind: z
    .string()
    .describe("hosted, or the door that it joined by: rest, cli, ui, mcp, webmcp or a2a."),
  is_person: z.boolean(),
  dropped: z.boolean(),
  joined_at: timestampField,
  confidence: z.number().optional().describe("The last that it reported."),
  cause: revisionCauseSchema.optional().describe("Why its view last moved."),
});

export type SeatView = z.infer<typeof seatSchema>;

export const roundResultSchema = z
  .enum(["agreed", "amended", "countered", "rejected", "timed_out", "ended"])
  .describe("amended: all accepted, but the offer's tasks or descriptions changed meanwhile.");

export type RoundResult = z.infer<typeof roundResultSchema>;

const roundSchema = z.object({
  round: z.int(),
  offer: offerSchema,
  proposer_id: z.string().describe("A seat, or CognitiveEngine."),
  next_proposer_id: z.string().describe("The seat that may counter, else CognitiveEngine."),
  opened_at: timestampField,
  answers: z.array(answerSchema).describe("In the order that they came."),
  silent_seats: z.array(z.string()),
  result: roundResultSchema.nullable().describe("Null while the round is open."),
});

export type RoundView = z.infer<typeof roundSchema>;

const progressFields = {
  active: z.boolean().describe("Whether the session is live."),
  state: stateSchema,
  stage: stageSchema,
  round: z.int().describe("0 before the first."),
  n_steps_total: z.int(),
  participants: z.array(z.string()).describe("The seats, in the order that they joined."),
  waiting_for: z
    .array(z.string())
    .describe("Who is expected to join, or is awaited in this stage."),
  deadline: timestampField.nullable().describe("When the stage or the round runs out."),
  outcome: outcomeSchema.nullable(),
  ...qualityFields,
};

const tableFields = {
  ...agendaFields,
  current_offer: offerSchema.nullable(),
  pending_replies: z.array(z.string()),
};

export const sessionSummarySchema = z.object({
  id: z.uuid(),
  parent_room_name: z.string(),
  short_id: z.string(),
  display_name: z.string(),
  topic: z.string().nullable().describe("Null until something names one."),
  created_at: timestampField,
  join_window_ends_at: timestampField.nullable().describe("Null while a Table is open to join."),
  ended_at: timestampField.nullable(),
  change: changeSchema.optional(),
  ...progressFields,
});

export type SessionSummary = z.infer<typeof sessionSummarySchema>;

export const sessionDetailSchema = z.object({
  ...sessionSummarySchema.shape,
  ...tableFields,
  expect: z.array(z.string()),
  seats: z.array(seatSchema),
  rounds: z.array(roundSchema),
  team_prior: teamPriorSchema.optional(),
});

export type SessionDetail = z.infer<typeof sessionDetailSchema>;

export const negotiationStatusSchema = z.object({
  session_id: z.uuid().nullable().describe("Null in a room that has had no session."),
  session: z.string().nullable().describe("The session's display name."),
  short_id: z.string().nullable(),
  topic: z.string().nullable(),
  ...progressFields,
  ...tableFields,
});

export type NegotiationStatus = z.infer<typeof negotiationStatusSchema>;

export const askSchema = z.object({
  room: z.string(),
  session: z.string().describe("The session's display name."),
  topic: z.string().nullable(),
  change: z.string().optional().describe("For a change at a Table: who gave up what."),
  kind: z.enum(["join", "offer", "talk", "commit", "reply"]),
  opened_by: z.string().optional().describe("For join: who opened the session."),
  issue_options: agendaFields.issue_options.optional().describe("For join: a fixed agenda."),
  round: z.int().optional(),
});

export type Ask = z.infer<typeof askSchema>;

/** `part` counts from 1. Only an episode too long for one memory has a second. */
export function episodeKey(shortId: string, part = 1): string {
  return `log/episodes/${shortId}${part > 1 ? `-${part}` : ""}`;
}
