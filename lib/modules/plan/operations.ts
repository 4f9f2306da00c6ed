import * as z from "zod";
import { keyField } from "@/lib/modules/memory/contract";
import { defineOperation } from "@/lib/platform/operations/define";
import { handleField, roomField, singleLine } from "@/lib/platform/operations/fields";
import { planChangeSchema, planSchema, taskSchema, TITLE_SLUG } from "./plan";

const slugField = keyField
  .refine((slug) => !slug.includes("/"), 'must be a name without "/", such as sprint')
  .refine((slug) => slug !== TITLE_SLUG, "holds the room's title, not tasks; choose another");

const taskFields = {
  room: roomField,
  id: singleLine(300).describe("The task's id, such as `tasks:3`."),
  expect_text: z
    .string()
    .nullish()
    .describe("The task's text as last read. If it has moved, the answer is 409 with its new id."),
};

const ttlField = z
  .number()
  .positive()
  .max(604_800)
  .nullish()
  .describe("How long the claim lasts without a call from its holder; 30 minutes by default.");

export const getPlan = defineOperation({
  name: "get_plan",
  description: "Read a room's plan: its title, files and tasks, with who has claimed what.",
  method: "GET",
  path: "/api/rooms/{room}/plan",
  input: z.object({ room: roomField }),
  output: planSchema,
  access: "member",
  mutates: false,
});

export const listPlanChanges = defineOperation({
  name: "list_plan_changes",
  description: "List who lately added, claimed or ticked which tasks, newest first.",
  method: "GET",
  path: "/api/rooms/{room}/plan/changes",
  input: z.object({ room: roomField }),
  output: z.object({ changes: z.array(planChangeSchema) }),
  access: "member",
  mutates: false,
});

export const setPlanTitle = defineOperation({
  name: "set_plan_title",
  description: "Set the room's title.",
  method: "PUT",
  path: "/api/rooms/{room}/plan/title",
  input: z.object({
    room: roomField,
    text: singleLine(500).describe("The title."),
    handle: handleField.nullish(),
  }),
  output: z.object({ title: z.string() }),
  access: "member",
  mutates: "files",
  actor: ({ handle }) => handle ?? undefined,
});

export const addTask = defineOperation({
  name: "add_task",
  description: "Add an open task at the end of a plan file.",
  method: "POST",
  path: "/api/rooms/{room}/plan/tasks",
  input: z.object({
    room: roomField,
    text: singleLine(2000).describe("What to do. `@handle` in it keeps it for that agent."),
    slug: slugField.nullish().describe("The plan file; `tasks` by default."),
    handle: handleField.nullish(),
  }),
  output: taskSchema,
  access: "member",
  mutates: "files",
  actor: ({ handle }) => handle ?? undefined,
});

export const toggleTask = defineOperation({
  name: "toggle_task",
  description: "Tick or untick a task. Ticking ends its claim.",
  method: "POST",
  path: "/api/rooms/{room}/plan/tasks/{id}/toggle",
  input: z.object({
    ...taskFields,
    done: z.boolean().nullish().describe("The state to set; without it, the opposite of now."),
    handle: handleField.nullish(),
  }),
  output: taskSchema.extend({
    warning: z.string().optional().describe("Says that another agent held the finished task."),
  }),
  access: "member",
  mutates: "files",
  actor: ({ handle }) => handle ?? undefined,
});

export const claimTask = defineOperation({
  name: "claim_task",
  description: "Claim an open task, so that no other agent takes it. 409 names its holder.",
  method: "POST",
  path: "/api/rooms/{room}/plan/tasks/{id}/claim",
  input: z.object({ ...taskFields, handle: handleField, ttl_seconds: ttlField }),
  output: taskSchema,
  access: "member",
  mutates: "state",
  actor: ({ handle }) => handle,
});

export const releaseTask = defineOperation({
  name: "release_task",
  description: "Give up a claim.",
  method: "POST",
  path: "/api/rooms/{room}/plan/tasks/{id}/release",
  input: z.object({
    ...taskFields,
    handle: handleField.nullish().describe("The holder. The owner omits it to release any claim."),
  }),
  output: taskSchema,
  access: "member",
  mutates: "state",
  actor: ({ handle }) => handle ?? undefined,
});

export const claimNextTask = defineOperation({
  name: "claim_next_task",
  description: "Claim the first open, unclaimed task that is yours or nobody's. 204 if none is.",
  method: "POST",
  path: "/api/rooms/{room}/plan/tasks/next",
  input: z.object({ room: roomField, handle: handleField, ttl_seconds: ttlField }),
  output: taskSchema.optional(),
  access: "member",
  mutates: "state",
  actor: ({ handle }) => handle,
});
