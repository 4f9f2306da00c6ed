import * as z from "zod";
import { defineOperation } from "@/lib/platform/operations/define";
import { handleField, roomField, singleLine } from "@/lib/platform/operations/fields";
import {
  commitField,
  conflictedFileSchema,
  filesField,
  projectIdField,
  projectsSchema,
  REPORT_LIMITS,
  rootField,
  worktreeSchema,
} from "./project";

const cloneFields = {
  root: rootField.describe("The main checkout of the repository."),
  host: singleLine(255).describe("The machine that it is on."),
  project_id: projectIdField.nullish(),
};

export const listProjects = defineOperation({
  name: "list_projects",
  description: "List each clone's branches as its last forecast found them, and their conflicts.",
  method: "GET",
  path: "/api/projects",
  input: z.object({
    brain: rootField.optional().describe("Only the project at this root."),
    project_id: projectIdField.optional(),
    room: roomField.optional().describe("Another room whose unlanded tasks to list."),
  }),
  output: projectsSchema,
  access: "member",
  scope: "filtered",
  mutates: false,
  passive: true,
});

export const reportForecast = defineOperation({
  name: "report_forecast",
  description: "Report what git says of a clone's worktrees. It replaces the last report.",
  method: "POST",
  path: "/api/projects/forecasts",
  input: z.object({
    ...cloneFields,
    room: roomField.optional(),
    observed_ms: z.int().min(0).max(1e13).describe("When the forecast began."),
    base: singleLine(1024).nullable(),
    worktrees: z.array(worktreeSchema).max(REPORT_LIMITS.worktrees),
    conflicts: z
      .array(
        z.object({
          branches: z.array(rootField).length(2),
          worktrees: z.array(rootField.nullable()).length(2),
          tried: z.boolean(),
          files: z.array(conflictedFileSchema).max(REPORT_LIMITS.conflictedFiles),
        }),
      )
      .max(REPORT_LIMITS.conflicts),
    unpushed: filesField.default([]).describe("What the base has changed since it was pushed."),
    commits: z
      .array(z.object({ commit: commitField, landed: z.boolean() }))
      .max(REPORT_LIMITS.files)
      .default([])
      .describe("Whether the base has the commits of done tasks."),
  }),
  output: projectsSchema.pick({ clones: true, conflicts: true }).describe("Those of its project."),
  access: "member",
  scope: "filtered",
  mutates: "state",
  passive: true,
});

export const forgetClone = defineOperation({
  name: "forget_clone",
  description: "Forget a clone's branches and conflicts, until its next forecast.",
  method: "DELETE",
  path: "/api/projects/clones/{id}",
  input: z.object({ id: singleLine(64) }),
  output: z.void(),
  access: "owner",
  mutates: "state",
});

export const nameProjectRoom = defineOperation({
  name: "name_project_room",
  description:
    "Find a project's room, or reserve the first of some names that no other project has.",
  method: "POST",
  path: "/api/projects/room",
  input: z.object({ ...cloneFields, names: z.array(roomField).min(1).max(10) }),
  output: z.object({ room: z.string() }),
  access: "member",
  scope: "filtered",
  mutates: "state",
  passive: true,
});

export const TURN_TTL_MS = 8000;

const ticketField = singleLine(64).describe("Any id that the caller makes up.");

export const takeLandingTurn = defineOperation({
  name: "take_landing_turn",
  description: `Queue for a project's turn to land, or keep a place. It lapses ${TURN_TTL_MS / 1000} s after the last call.`,
  method: "PUT",
  path: "/api/projects/turns/{id}",
  input: z.object({
    id: ticketField,
    agent_id: handleField,
    ...cloneFields,
    timeout_s: z.number().min(0).max(2).default(0).describe("How long to wait for the turn."),
  }),
  output: z.object({ ahead: z.array(z.string()).describe("Empty once the turn is the caller's.") }),
  access: "member",
  scope: "roomless",
  mutates: "state",
  passive: true,
});

export const endLandingTurn = defineOperation({
  name: "end_landing_turn",
  description: "Give up a turn to land, or a place in the queue.",
  method: "DELETE",
  path: "/api/projects/turns/{id}",
  input: z.object({ id: ticketField }),
  output: z.void(),
  access: "member",
  scope: "roomless",
  mutates: "state",
  passive: true,
});
