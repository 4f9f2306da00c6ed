import * as z from "zod";
import { sourceSchema } from "@/lib/modules/llm/contract";
import { LIMITS } from "@/lib/platform/config/limits";
import { singleLine } from "@/lib/platform/operations/fields";

export const MAX_ISSUE_LENGTH = 200;
export const MAX_OPTION_LENGTH = 500;

/** JSON and YAML turn `3` and `true` into other types, where the writer meant an option's name. */
export const optionField = z.preprocess(
  (value: string) => (["number", "boolean"].includes(typeof value) ? String(value) : value),
  singleLine(MAX_OPTION_LENGTH),
);

export const issueField = singleLine(MAX_ISSUE_LENGTH);

export const optionsField = z
  .array(optionField)
  .max(LIMITS.optionsPerIssue, `must have at most ${LIMITS.optionsPerIssue} options`);

export function byIssue<Value extends z.ZodType>(value: Value): z.ZodRecord<z.ZodString, Value> {
  return z.record(issueField, value).refine((all) => Object.keys(all).length <= LIMITS.issues, {
    error: `must have at most ${LIMITS.issues} issues`,
  });
}

export const offerField = byIssue(optionField);

export const allowNewField = z
  .boolean()
  .nullish()
  .describe("On an open agenda: a name that looks like a misspelling is meant as a new one.");

/** `{issue: option}`. An object reorders keys such as `2025`; `issues` has the agenda's order. */
export const offerSchema = z.record(z.string(), z.string());

export type OfferView = z.infer<typeof offerSchema>;

const attachedTaskSchema = z.object({
  issue: z.string(),
  option: z.string(),
  text: z.string(),
  owner: z.string().optional(),
  after: z.array(z.string()).describe("Attached tasks by their text, and the plan's by uid."),
});

export type AttachedTask = z.infer<typeof attachedTaskSchema>;

/** Each is absent when empty. */
export const attachedFields = {
  descriptions: z.record(z.string(), offerSchema).optional().describe("{issue: {option: text}}"),
  tasks: z
    .array(attachedTaskSchema)
    .optional()
    .describe("Those of the chosen options go into the plan."),
  no_work: z.array(z.string()).optional().describe("Issues that are finished once decided."),
};

export const agendaFields = {
  issues: z.array(z.string()).describe("In the agenda's order."),
  issue_options: z.record(z.string(), z.array(z.string())),
  fixed_agenda: z.boolean().describe("If not, a counter-offer may add issues and options."),
  agenda_source: sourceSchema.describe("Whether a model found any of it in the seats' prose."),
  ...attachedFields,
};
