import * as z from "zod";
import { defineOperation } from "@/lib/platform/operations/define";
import { handleField, singleLine, timestampField } from "@/lib/platform/operations/fields";
import { collisionSchema, presenceSchema, rosterSchema } from "./presence";
import { projectIdField, rootField } from "./projects/project";

export const MAX_WORKING_SET = 200;

const pathsField = z.array(singleLine(1024)).max(MAX_WORKING_SET);

const workplaceFields = {
  agent_id: handleField,
  root: rootField.describe("The project: the main checkout of the agent's repository."),
  caller_root: rootField.nullish().describe("Its own worktree, when that is not the root."),
  project_id: projectIdField.nullish(),
};

const standingSchema = presenceSchema.extend({
  collisions: z.array(collisionSchema).describe("Those that involve this agent."),
});

export const listPresences = defineOperation({
  name: "list_presences",
  description: "List the agents that have called the Hall lately, and who may be colliding.",
  method: "GET",
  path: "/api/presences",
  input: z.object({
    brain: rootField.optional().describe("Only this project's root."),
    project_id: projectIdField.optional(),
  }),
  output: rosterSchema,
  access: "member",
  scope: "filtered",
  mutates: false,
});

export const handshake = defineOperation({
  name: "handshake",
  description:
    "Say where an agent works and what it means to change. It replaces the agent's last declaration.",
  method: "POST",
  path: "/api/presences/handshake",
  input: z.object({
    ...workplaceFields,
    intent: z.string().trim().max(500).nullish().describe("What it means to change, or: read."),
    working_set: pathsField
      .nullish()
      .describe("Files, folders and globs, relative to the project."),
  }),
  output: standingSchema,
  access: "member",
  scope: "filtered",
  mutates: "state",
  actor: (input) => input.agent_id,
});

export const reportEdits = defineOperation({
  name: "report_edits",
  description: "Report files that an agent is editing. They join its working set for a while.",
  method: "POST",
  path: "/api/presences/edits",
  input: z.object({
    ...workplaceFields,
    paths: pathsField.describe("Relative to the project, or absolute within its worktree."),
  }),
  output: standingSchema,
  access: "member",
  scope: "filtered",
  mutates: "state",
  mayLose: true,
  actor: (input) => input.agent_id,
});

export const openMission = defineOperation({
  name: "open_mission",
  description: "Say what an agent is working on. It replaces the agent's open mission.",
  method: "POST",
  path: "/api/missions",
  input: z.object({ agent_id: handleField, task: singleLine(500) }),
  output: z.object({
    id: z.uuid(),
    agent_id: z.string(),
    task: z.string(),
    created_at: timestampField,
  }),
  status: 201,
  access: "member",
  scope: "roomless",
  mutates: "state",
  actor: (input) => input.agent_id,
});

export const closeMission = defineOperation({
  name: "close_mission",
  description: "Close a mission.",
  method: "DELETE",
  path: "/api/missions/{id}",
  input: z.object({ id: singleLine(64) }),
  output: z.void(),
  access: "member",
  scope: "roomless",
  mutates: "state",
});
