import * as z from "zod";

const metricsSchema = z.object({
  mpc: z.number().describe("The mean of the reporters' last confidence."),
  gar: z.number().describe("The share of reporters who did not move against the team's lean."),
  scr: z.number().describe("The share of seats that went along without being persuaded."),
  provenance_weight: z.number().describe("(1 − scr) × gar. Below 0.60 the session is contested."),
  participants: z.int().describe("How many seats reported their confidence."),
});

export type Metrics = z.infer<typeof metricsSchema>;

const verdictSchema = z.enum(["genuine", "thin", "contested", "low_confidence", "not_measured"]);

export type Verdict = z.infer<typeof verdictSchema>;

export const qualityFields = {
  metrics: metricsSchema.optional().describe("Absent until enough seats report confidence."),
  contested: z.boolean(),
  verdict: verdictSchema,
};

export const teamPriorSchema = z.object({
  topic: z.string(),
  confidence: z.number(),
  provenance_weight: z.number(),
  episode_count: z.int(),
});

export type TeamPrior = z.infer<typeof teamPriorSchema>;
