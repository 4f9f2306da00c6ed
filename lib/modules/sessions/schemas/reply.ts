import * as z from "zod";
import { otherHandleField, singleLine, timestampField } from "@/lib/platform/operations/fields";
import { allowNewField, offerField, offerSchema } from "./offer";

export const actionSchema = z.enum(["accept", "reject", "counter_offer", "walk_away"]);

export type Action = z.infer<typeof actionSchema>;

export const revisionCauseSchema = z.enum([
  "grounded_argument",
  "new_evidence",
  "semantic_memory",
  "repair_resolution",
  "social_compliance",
]);

export type RevisionCause = z.infer<typeof revisionCauseSchema>;

const evidenceField = z.array(z.string().trim().min(1).max(1000)).max(32).nullish();

export const replySchema = z.object({
  action: actionSchema,
  offer: offerField
    .nullish()
    .describe("For counter_offer: {issue: option}. The rest comes from the standing offer."),
  plan: singleLine(100).nullish().describe("To accept at a Table: the plan's id."),
  round: z.int().min(0).nullish().describe("The round that you were shown. An old one is refused."),
  allow_new: allowNewField,
  confidence: z
    .number()
    .min(0)
    .max(1)
    .nullish()
    .describe("How sure you are that the offer is right, from 0 to 1."),
  reasoning: z.string().trim().max(8000).nullish().describe("Why. The other seats read it."),
  supporting_evidence: evidenceField.describe("What speaks for your answer."),
  evidence: evidenceField.describe("Another name for supporting_evidence."),
  against_evidence: evidenceField.describe("What speaks against it."),
  addresses: evidenceField.describe("The earlier evidence that you answer, quoted."),
  revision_cause: revisionCauseSchema.nullish().describe("Why your view moved."),
  deferred_to: otherHandleField
    .nullish()
    .describe("On an accept: the seat you yield to, unpersuaded."),
});

export type ReplyInput = z.output<typeof replySchema>;

/** A reply as everyone may read it. */
export const answerSchema = z.object({
  handle: z.string(),
  action: actionSchema,
  offer: offerSchema.optional().describe("The counter-offer, completed."),
  plan: z.string().optional().describe("At a Table: the plan that it chose."),
  by_agent: z.boolean().optional().describe("A hosted agent gave it in its person's stead."),
  confidence: z.number().optional(),
  reasoning: z.string().optional(),
  supporting_evidence: z.array(z.string()).optional(),
  against_evidence: z.array(z.string()).optional(),
  addresses: z.array(z.string()).optional(),
  revision_cause: revisionCauseSchema.optional(),
  deferred_to: z.string().optional(),
  replied_at: timestampField,
});

export type Answer = z.infer<typeof answerSchema>;
