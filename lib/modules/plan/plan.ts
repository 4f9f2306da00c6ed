import * as z from "zod";
import { folderOf, nameOf } from "@/lib/modules/memory/contract";
import { defineEvent } from "@/lib/platform/events";
import { timestampField } from "@/lib/platform/operations/fields";

/** Most urgent first. */
export const PRIORITIES = ["urgent", "high", "normal", "low"] as const;

export const prioritySchema = z.enum(PRIORITIES);

const stateSchema = z.enum(["ready", "waiting", "blocked", "claimed", "done", "dropped"]);

export const taskSchema = z.object({
  uid: z.string().describe("Such as `t-9x7m2`. It never changes, and serves wherever `id` does."),
  id: z.string().describe("`<slug>:<line>`. It changes when lines above the task come or go."),
  slug: z.string(),
  line: z.int().describe("Counted from 1 in the file's body, after the frontmatter."),
  text: z.string().describe("The markdown after the box, on one line."),
  title: z.string().describe("The text without its marks."),
  details: z.string().describe("The markdown under the task, without its steps."),
  steps: z.array(z.object({ uid: z.string(), text: z.string(), done: z.boolean() })),
  parent: z.string().nullable().describe("The uid of the task that this is a step of."),
  priority: prioritySchema,
  owners: z.array(z.string()).describe("The names that it is kept for."),
  after: z.array(z.string()).describe("The uids of the tasks that it comes after."),
  waiting_on: z.array(z.string()).describe("The open ones among those and its parent's."),
  state: stateSchema,
  blocked_reason: z.string().nullable(),
  done: z.boolean(),
  claimed_by: z.string().nullable(),
  claim_expires_at: timestampField.nullable().describe("When the claim lapses unless renewed."),
  done_by: z.string().nullable().describe("`filesystem` for a box that was ticked by hand."),
  done_at: timestampField.nullable(),
  branch: z.string().nullable(),
  commit: z.string().nullable(),
  landed: z
    .boolean()
    .nullable()
    .describe("Whether the base has the commit; null if git has not said."),
});

/** Another task, as an answer mentions it. */
export const taskSummarySchema = taskSchema.pick({ uid: true, title: true, state: true });

const changeKindSchema = z.enum([
  "added",
  "reworded",
  "edited",
  "ticked",
  "unticked",
  "dropped",
  "removed",
  "claimed",
  "released",
  "lapsed",
  "handed_over",
  "blocked",
  "unblocked",
  "noted",
]);

const journalEntrySchema = z.object({
  at: timestampField,
  kind: changeKindSchema,
  actor: z.string().nullable().describe("Who did it; null for a lapse."),
  holder: z.string().nullable().describe("Who held the task until then."),
  to: z.string().nullable().describe("Who it was handed to."),
  note: z.string().nullable(),
});

/** All that an agent needs to take a task up where another left it. */
export const taskBriefSchema = taskSchema.extend({
  journal: z.array(journalEntrySchema).describe("The latest 200 entries, oldest first."),
  part_of: taskSummarySchema.nullable().describe("The parent of a step."),
  comes_after: z.array(
    taskSchema
      .pick({ uid: true, title: true, state: true, done_by: true })
      .extend(taskSchema.pick({ branch: true, commit: true, landed: true }).shape),
  ),
  decision: z
    .object({
      key: z.string(),
      text: z.string().describe("The note's opening."),
      status: z.string().optional().describe("Such as `superseded by KEY`."),
    })
    .nullable()
    .describe("The agreement that it came from."),
  holding: z.array(taskSummarySchema).describe("The other tasks that the caller holds."),
  warning: z.string().optional(),
});

const planWarningSchema = z.object({
  kind: z.enum([
    "unreadable",
    "ignored_file",
    "not_a_task",
    "unknown_reference",
    "cycle",
    "conflict",
  ]),
  message: z.string(),
});

export const readyTasksSchema = z.object({
  tasks: z.array(taskSchema).describe("In the order that `next` gives them."),
  total: z.int(),
  why_none: z.string().nullable().describe("Why no task is ready, where none is."),
  holding: z.array(taskSummarySchema).describe("What the caller holds."),
  warnings: z.array(planWarningSchema),
});

const planFileSchema = z.object({
  slug: z.string(),
  title: z.string().describe("The file's own title, else its slug."),
  content: z.string(),
  tasks: z.array(taskSchema),
});

export const planSchema = z.object({
  room: z.string(),
  title: z.string().nullable(),
  files: z.array(planFileSchema).describe("Every plan file but the title's, by slug."),
  tasks: z.array(taskSchema),
  open_count: z.int().describe("Neither done nor dropped."),
  done_count: z.int(),
  warnings: z.array(planWarningSchema).describe("With an `unreadable` one, tasks are missing."),
});

/** The optional fields are absent where they do not apply, and from entries of older releases. */
const taskChangeSchema = z.object({
  kind: changeKindSchema,
  uid: z.string().optional(),
  id: z.string().describe("The task's id at the time."),
  text: z.string().describe("Its first 500 characters."),
  title: z.string().optional(),
  was: z.string().optional().describe("What a reworded task read before."),
  by: z.string().describe("Who changed the task; for a claim's release or lapse, whose it was."),
  actor: z.string().optional().describe("Who did it. A lapse has none."),
  holder: z.string().optional().describe("Who held the task until then."),
  to: z.string().optional().describe("Who it was handed to."),
  note: z.string().optional().describe("The first 500 characters of a note, reason or answer."),
});

const readyTaskSchema = taskSchema.pick({ uid: true, text: true, title: true, owners: true });

export const planChangeSchema = z.object({
  seq: z.int().describe("Its id on the room's stream."),
  at: timestampField,
  tasks: z.array(taskChangeSchema).describe("Every held task that changed, and others up to 100."),
  ready: z.array(readyTaskSchema).optional().describe("Up to 100 that can now be taken."),
  resumed: z
    .array(z.object({ uid: z.string(), holder: z.string() }))
    .optional()
    .describe("Claimed tasks that no longer wait on any other."),
});

export type TaskChange = z.infer<typeof taskChangeSchema>;
export type PlanChange = z.infer<typeof planChangeSchema>;
export type Task = z.infer<typeof taskSchema>;
export type TaskState = z.infer<typeof stateSchema>;
export type Priority = z.infer<typeof prioritySchema>;
export type TaskSummary = z.infer<typeof taskSummarySchema>;
export type TaskBrief = z.infer<typeof taskBriefSchema>;
export type JournalEntry = z.infer<typeof journalEntrySchema>;
export type ReadyTasks = z.infer<typeof readyTasksSchema>;
export type PlanWarning = z.infer<typeof planWarningSchema>;
export type PlanFile = z.infer<typeof planFileSchema>;
export type Plan = z.infer<typeof planSchema>;

export const PLAN_FOLDER = "plan";
export const TITLE_SLUG = "title";

export const DEFAULT_SLUG = "tasks";

export function isOpen({ state }: Pick<Task, "state">): boolean {
  return state !== "done" && state !== "dropped";
}

export function planKey(slug: string): string {
  return `${PLAN_FOLDER}/${slug}`;
}

export function taskId({ slug, line }: { slug: string; line: number }): string {
  return `${slug}:${line}`;
}

/** Undefined unless the key is directly in the plan's folder. */
export function slugOfKey(key: string): string | undefined {
  return folderOf(key) === PLAN_FOLDER ? nameOf(key) : undefined;
}

const MARK = / \(decision ([0-9a-f]{8})\)/;

/** The short id of the session whose agreement wrote this task. */
export function decisionOf(text: string): string | undefined {
  return MARK.exec(text)?.[1];
}

export function withoutDecision(text: string): string {
  return text.replace(MARK, "");
}

/** `at` and `tasks` are absent where no task changed, as for a new title or a renewed claim. */
export const planChanged = defineEvent("plan_changed", {
  room_name: z.string(),
  ...planChangeSchema.omit({ seq: true }).partial().shape,
});

/** The decision that these tasks came from has been superseded. */
export const tasksOutdated = defineEvent("tasks_outdated", {
  room_name: z.string(),
  key: z.string(),
  superseded_by: z.string().nullable(),
  by: z.string(),
  tasks: z.array(
    taskSchema.pick({ uid: true, title: true, done: true }).extend({
      holders: z.array(z.string()).describe("Who has claimed it, else whom it is kept for."),
    }),
  ),
});
