import * as z from "zod";
import { folderOf, nameOf } from "@/lib/modules/memory/contract";
import { defineEvent } from "@/lib/platform/events";
import { timestampField } from "@/lib/platform/operations/fields";

export const taskSchema = z.object({
  id: z.string().describe("`<slug>:<line>`. It changes when lines above the task come or go."),
  slug: z.string(),
  line: z.int().describe("Counted from 1 in the file's body, after the frontmatter."),
  text: z.string().describe("The markdown after the box, on one line."),
  done: z.boolean(),
  claimed_by: z.string().nullable(),
  claim_expires_at: timestampField.nullable().describe("When the claim lapses unless renewed."),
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
  open_count: z.int(),
  done_count: z.int(),
});

const taskChangeSchema = z.object({
  kind: z.enum(["added", "reworded", "ticked", "unticked", "claimed", "released"]),
  id: z.string().describe("The task's id at the time."),
  text: z.string().describe("Its first 500 characters."),
  was: z.string().optional().describe("What a reworded task read before."),
  by: z.string().describe("Who changed the file, or whose claim it is."),
});

export const planChangeSchema = z.object({
  seq: z.int().describe("Its id on the room's stream."),
  at: timestampField,
  tasks: z.array(taskChangeSchema).describe("The first 100 that changed."),
});

export type TaskChange = z.infer<typeof taskChangeSchema>;
export type PlanChange = z.infer<typeof planChangeSchema>;
export type Task = z.infer<typeof taskSchema>;
export type PlanFile = z.infer<typeof planFileSchema>;
export type Plan = z.infer<typeof planSchema>;

export const PLAN_FOLDER = "plan";
export const TITLE_SLUG = "title";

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
