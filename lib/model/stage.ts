import * as z from "zod";

export const modelStageSchema = z.enum(["agenda", "plan", "extraction", "talk"]);

/** What a model is being used for. Tokens are counted by it. */
export type ModelStage = z.infer<typeof modelStageSchema>;

export const sourceSchema = z.enum(["model", "rules"]);

/** What a result came from. */
export type Source = z.infer<typeof sourceSchema>;
