import * as z from "zod";
import { LIMITS } from "@/lib/platform/config/limits";
import { singleLine } from "@/lib/platform/operations/fields";
import { byIssue, issueField, MAX_OPTION_LENGTH, optionsField } from "./offer";

const points = z.number().min(-1e12).max(1e12);

const pointsByOption = z
  .record(singleLine(MAX_OPTION_LENGTH), points)
  .refine((all) => Object.keys(all).length <= LIMITS.optionsPerIssue, {
    error: `must have at most ${LIMITS.optionsPerIssue} options`,
  });

export const preferencesSchema = z
  .strictObject({
    scores: byIssue(pointsByOption).nullish().describe("{issue: {option: points}}"),
    minimum: points.nullish().describe("The fewest points that you would accept."),
    ranking: byIssue(optionsField).nullish().describe("{issue: [best option, next best, …]}"),
    priorities: z
      .array(issueField)
      .max(LIMITS.issues)
      .nullish()
      .describe("Issues, the most important first."),
    never: byIssue(optionsField).nullish().describe("{issue: [options that you would refuse]}"),
  })
  .describe("Private to the mediator. Every part is optional.");

export type DeclaredPreferences = z.output<typeof preferencesSchema>;
