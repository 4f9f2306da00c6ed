import * as z from "zod";
import { defineEvent } from "@/lib/platform/events";
import { singleLine } from "@/lib/platform/operations/fields";

/** A report is cut to these before it is sent. */
export const REPORT_LIMITS = { worktrees: 100, files: 1000, conflicts: 200, conflictedFiles: 20 };

export const rootField = singleLine(4096);
export const projectIdField = singleLine(64).describe(
  "A hash of the repository's remote, else of its first commit.",
);
export const commitField = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, "must be a full hash");

export const filesField = z.array(singleLine(1024)).max(REPORT_LIMITS.files);
const amount = z.int().min(0).max(1e9);

export const worktreeSchema = z.object({
  path: rootField,
  branch: singleLine(1024).nullable().describe("Null on a detached head."),
  head: commitField.nullish(),
  under_way: z.enum(["merge", "rebase", "cherry-pick", "revert"]).nullish(),
  files: filesField.describe("All that it has changed since it left the base."),
  uncommitted: filesField,
  ahead: amount,
  behind: amount,
});

export type Worktree = z.infer<typeof worktreeSchema>;

const excerptSchema = z.object({
  start: amount.describe("The first line, in that side's own file."),
  count: amount,
  lines: z.array(z.string().max(200)).max(12).optional(),
});

export const conflictedFileSchema = z.object({
  path: singleLine(1024),
  kind: singleLine(100).describe("Git's word for it, such as contents or modify/delete."),
  symbols: z.array(singleLine(300)).max(10),
  hunks: z
    .array(
      z.object({ symbol: singleLine(300).nullable(), sides: z.array(excerptSchema).length(2) }),
    )
    .max(10),
});

export type ConflictedFile = z.infer<typeof conflictedFileSchema>;

const sideSchema = z.object({
  branch: z.string(),
  worktree: z.string().nullable().describe("Null for the base's commits."),
  host: z.string(),
  agents: z.array(z.string()).describe("Who works there, or last did."),
  task: z.string().nullable(),
});

export type ConflictSide = z.infer<typeof sideSchema>;

export const conflictSchema = z.object({
  id: z.string(),
  brain_root: z.string(),
  project_id: z.string().nullable(),
  room: z.string().nullable(),
  branches: z.array(z.string()),
  agent_ids: z.array(z.string()),
  sides: z.array(sideSchema),
  tried: z.boolean().describe("False if git has not merged the two, and they only share files."),
  files: z.array(conflictedFileSchema),
  since_ms: z.number(),
  checked_ms: z.number().describe("The last forecast that found it."),
});

export type Conflict = z.infer<typeof conflictSchema>;

const branchStateSchema = z
  .enum(["base", "idle", "working", "conflict", "ready"])
  .describe("ready: all is committed, and it merges with the base.");

export type BranchState = z.infer<typeof branchStateSchema>;

export const checkoutSchema = z.object({
  branch: z.string().nullable(),
  state: branchStateSchema,
  under_way: worktreeSchema.shape.under_way,
  ahead: z.int(),
  behind: z.int(),
  uncommitted: z.int().describe("How many files."),
});

export type Checkout = z.infer<typeof checkoutSchema>;

const unlandedSchema = z.object({
  room: z.string(),
  uid: z.string(),
  title: z.string(),
  done_by: z.string().nullable(),
  branch: z.string().nullable(),
  commit: z.string().nullable().describe("Null if it was finished with nothing committed."),
  landed: z.boolean().nullable().describe("Null where git has not said."),
});

export type UnlandedTask = z.infer<typeof unlandedSchema>;

export const cloneSchema = z.object({
  id: z.string(),
  project_id: z.string().nullable(),
  name: z.string(),
  root: z.string(),
  host: z.string(),
  room: z.string().nullable(),
  base: z.string().nullable(),
  reported_ms: z.number(),
  worktrees: z.array(
    worktreeSchema.extend({
      state: branchStateSchema,
      agents: sideSchema.shape.agents,
      task: sideSchema.shape.task,
    }),
  ),
  landing: z.array(z.string()).describe("Who has the turn to land, then who waits for it."),
});

export type Clone = z.infer<typeof cloneSchema>;

export const projectsSchema = z.object({
  clones: z.array(cloneSchema),
  conflicts: z.array(conflictSchema),
  whereabouts: z
    .array(
      z.object({
        agent_id: z.string(),
        host: z.string().nullable(),
        worktree: z.string(),
        edited_in: z.string().nullable(),
      }),
    )
    .describe("Where each agent was last seen and last edited, however long ago."),
  unlanded: z
    .array(unlandedSchema)
    .describe("Done tasks whose commit the base is not known to have."),
  asks_tokens: z.boolean(),
  now_ms: z.number(),
});

export type Projects = z.infer<typeof projectsSchema>;

export const projectChanged = defineEvent("project_changed", {});

/** For one agent of a conflict, once. It never holds a line of code. */
export const conflictFound = defineEvent("conflict_found", {
  room: z.string().nullable(),
  conflict_id: z.string(),
  agent_id: z.string(),
  from: z.string().nullable().describe("An agent of the other side."),
  tried: z.boolean(),
  text: z.string(),
});

export const conflictCleared = defineEvent("conflict_cleared", { conflict_id: z.string() });
