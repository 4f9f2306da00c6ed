import * as z from "zod";
import { sourceSchema } from "@/lib/modules/llm/contract";
import { envelopeSchema } from "./envelope";
import { offerSchema } from "./offer";
import { qualityFields } from "./quality";

const reasonSchema = z.enum([
  "agreed",
  "decided",
  "budget_exhausted",
  "silent",
  "walked_away",
  "no_overlap",
  "not_enough_agents",
  "aborted",
]);

export type Reason = z.infer<typeof reasonSchema>;

export const outcomeSchema = z.object({
  broken: z.boolean().describe("True when nothing was settled."),
  reason: reasonSchema,
  detail: z.string().describe("How it ended, in a sentence or two."),
  assignments: offerSchema.describe("What was settled; empty when broken."),
  plan: z.string().describe("The issue=option pairs, joined by '; '."),
  plan_file: z.string().nullable(),
  no_work: z.literal(true).optional().describe("Present if what was settled leaves nothing to do."),
  plan_source: sourceSchema.optional().describe("Whether a model worded the plan's new tasks."),
  decision_key: z.string().nullable().describe("The memory key of the decision record."),
  episode_key: z.string().describe("The memory key of the episode record."),
  cfn_persisted: z.boolean().describe("Whether the decision record is stored."),
  closest_offer: offerSchema.optional().describe("When broken: the offer that most accepted."),
  refused_by: z.array(z.string()).optional().describe("Who refused the closest offer."),
  silent_seats: z.array(z.string()).optional().describe("Who let the last round run out."),
  conflicts: z.array(z.string()).optional().describe("For no_overlap: the issues in conflict."),
  warnings: z.array(z.string()).optional().describe("Records that could not be written, and why."),
});

export type OutcomeView = z.infer<typeof outcomeSchema>;

export const consensusSchema = z.object({
  session: z.string().describe("The session's display name."),
  session_id: z.uuid(),
  topic: z.string(),
  round: z.int().describe("How many rounds it took."),
  ...outcomeSchema.shape,
  ...qualityFields,
  l9: envelopeSchema,
});

export type Consensus = z.infer<typeof consensusSchema>;
