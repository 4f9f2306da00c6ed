import * as z from "zod";
import { LIMITS } from "@/lib/platform/config/limits";
import { otherHandleField, singleLine } from "@/lib/platform/operations/fields";
import { byIssue, issueField, MAX_OPTION_LENGTH, optionField } from "./offer";

export const MAX_ATTACHED_TASKS = 100;

const taskTextField = singleLine(500);

const taskField = z.strictObject({
  issue: issueField,
  option: optionField,
  text: taskTextField.describe("It may end in @owner and (after …), as a line of the plan does."),
  owner: otherHandleField.nullish(),
  after: z
    .array(taskTextField)
    .max(20)
    .nullish()
    .describe("Other attached tasks, each by its first words, or tasks of the plan by uid."),
});

export const attachmentFields = {
  descriptions: byIssue(z.record(singleLine(MAX_OPTION_LENGTH), z.string().trim().min(1).max(4000)))
    .nullish()
    .describe("{issue: {option: what it means}}"),
  tasks: z
    .array(taskField)
    .max(MAX_ATTACHED_TASKS)
    .nullish()
    .describe("Work that goes into the plan if its option is chosen."),
  no_work: z
    .array(issueField)
    .max(LIMITS.issues)
    .nullish()
    .describe("Issues that are finished once decided. Their lines are written ticked."),
};

export const attachmentsSchema = z.object({
  ...attachmentFields,
  remove_tasks: z
    .array(taskTextField)
    .max(MAX_ATTACHED_TASKS)
    .nullish()
    .describe("Attached tasks to take off, each by its first words."),
});

export type AttachmentsInput = z.output<typeof attachmentsSchema>;

export type TaskInput = z.output<typeof taskField>;
