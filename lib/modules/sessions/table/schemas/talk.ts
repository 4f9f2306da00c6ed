import * as z from "zod";
import { timestampField } from "@/lib/platform/operations/fields";

export const MAX_LINE_LENGTH = 280;

export const intentSchema = z.enum(["ask", "answer", "trade", "caveat", "agree", "disagree"]);

export type Intent = z.infer<typeof intentSchema>;

/** Left exactly as it was sent, since a signature may cover it. */
export const lineTextField = z
  .string()
  .refine((text) => text.trim() !== "", { error: "must not be empty" })
  .refine((text) => text.length <= 2 * MAX_LINE_LENGTH && [...text].length <= MAX_LINE_LENGTH, {
    error: `must be at most ${MAX_LINE_LENGTH} characters`,
  })
  .refine((text) => !/[^\P{Cc}\t\n\r]/u.test(text), { error: "must not hold control characters" })
  .describe(`1 to ${MAX_LINE_LENGTH} characters.`);

const talkStageSchema = z.enum(["start", "change"]);

export type TalkStage = z.infer<typeof talkStageSchema>;

export const lineSchema = z.object({
  id: z.string().describe("Its event_id."),
  seq: z.int().describe("From 1."),
  from: z.string(),
  to: z.string().describe("room, or the seat that it is for. Everyone reads it either way."),
  intent: intentSchema,
  text: z.string(),
  re: z.string().nullable().describe("The id of the line that it answers."),
  stage: talkStageSchema,
  round: z.int().nullable().describe("Null if it was said outside the Talk stage."),
  ts: timestampField,
  source: z.enum(["rules", "model", "person"]).optional().describe("Who worded a hosted line."),
});

export type LineView = z.infer<typeof lineSchema>;

const stopSchema = z.object({
  id: z.string(),
  from: z.string(),
  by: z.enum(["privacy", "steward"]),
  after_seq: z.int().describe("It belongs in the thread after this line; 0 is before the first."),
  round: z.int().nullable(),
  ts: timestampField,
});

export type Stop = z.infer<typeof stopSchema>;

export const talkSchema = z.object({
  session: z.string().nullable().describe("Null in a room that has had no session."),
  open: z.boolean(),
  round: z.int().describe("0 before the first."),
  rounds: z.int().describe("The most that it may take."),
  stage: talkStageSchema,
  waiting_for: z.array(z.string()).describe("Who has yet to speak or pass in this round."),
  deadline: timestampField.nullable().describe("When the round stops waiting."),
  thread: z.array(lineSchema),
  stops: z.array(stopSchema).describe("Lines that were not sent, without their text."),
  revised: z
    .array(z.object({ seat: z.string(), needs: z.array(z.string()) }))
    .describe("The offers that changed during the talk."),
});

export type TalkView = z.infer<typeof talkSchema>;
