import * as z from "zod";
import { LIMITS } from "@/lib/platform/config/limits";
import { singleLine } from "@/lib/platform/operations/fields";
import { issueField } from "../../schemas/offer";

const MINUTES_IN_A_YEAR = 525_600;

export const minutesField = z.int().min(0).max(MINUTES_IN_A_YEAR);

export const effortSchema = z.enum(["low", "medium", "high"]);

export type Effort = z.infer<typeof effortSchema>;

export const needField = issueField.describe(
  "The need's id or title, or a part that fits no other.",
);

export const needsField = z
  .array(
    z.object({
      title: issueField,
      detail: z.string().trim().max(2000).nullish(),
      minutes: minutesField.min(1).nullish().describe("Roughly how long it takes."),
      time: singleLine(100).nullish().describe("When it is done: a slot, or words like a slot's."),
    }),
  )
  .max(LIMITS.issues, `must have at most ${LIMITS.issues} needs`);

export const slotsField = z
  .array(singleLine(100))
  .max(LIMITS.optionsPerIssue, `must have at most ${LIMITS.optionsPerIssue} slots`);
