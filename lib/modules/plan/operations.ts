import * as z from "zod";
import { keyField } from "@/lib/modules/memory/contract";
import { defineOperation } from "@/lib/platform/operations/define";
import {
  handleField,
  otherHandleField,
  pageFields,
  roomField,
  singleLine,
} from "@/lib/platform/operations/fields";
import {
  planChangeSchema,
  planSchema,
  prioritySchema,
  readyTasksSchema,
  taskBriefSchema,
  taskSchema,
  taskSummarySchema,
  TITLE_SLUG,
} from "./plan";

const slugField = keyField
  .refine((slug) => !slug.includes("/"), 'must be a name without "/", such as sprint')
  .refine((slug) => slug !== TITLE_SLUG, "holds the room's title, not tasks; choose another");

const idField = singleLine(300);

const taskFields = {
  room: roomField,
  id: idField.describe("The task's uid, its label, or its positional id such as `tasks:3`."),
  expect_text: z
    .string()
    .nullish()
    .describe("The task's text as last read. If it has moved, the answer is 409 with its uid."),
};

const textField = singleLine(2000);
const proseField = (maxLength: number): z.ZodString =>
  z
    .string()
    .trim()
    .max(maxLength, `must be at most ${maxLength} characters`)
    .refine((text) => !text.includes("\0"), "must not hold a NUL character");
const noteField = proseField(10_000).nullish().describe("For the task's journal.");
const branchField = singleLine(300).nullish().describe("The git branch that has the work.");
const commitField = z.string().regex(/^[0-9a-f]{7,64}$/, "must be a commit's hash");

const contentFields = {
  after: z.array(idField).max(100).nullish().describe("The tasks that it waits on."),
  priority: prioritySchema.nullish(),
  details: proseField(50_000).nullish().describe("Markdown, written under the task."),
  steps: z.array(textField).max(100).nullish().describe("Boxes to add under the task."),
};

const closedTaskSchema = taskSchema.extend({
  warning: z.string().optional().describe("Of another agent's claim on it, or of open steps."),
  ready: z.array(taskSummarySchema).describe("Up to 20 tasks that this made ready."),
});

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

export const listReadyTasks = defineOperation({
  name: "list_ready_tasks",
  description: "List the tasks that could be claimed now, or say why there are none.",
  method: "GET",
  path: "/api/rooms/{room}/plan/ready",
  input: z.object({
    room: roomField,
    handle: otherHandleField.nullish().describe("Only what this agent could take."),
    limit: pageFields(100, 1000).limit,
  }),
  output: readyTasksSchema,
  access: "member",
  mutates: false,
});

export const getTask = defineOperation({
  name: "get_task",
  description: "Read a task with all that is needed to resume it: details, steps and journal.",
  method: "GET",
  path: "/api/rooms/{room}/plan/tasks/{id}",
  input: z.object(taskFields),
  output: taskBriefSchema,
  access: "member",
  mutates: false,
});

export const listPlanChanges = defineOperation({
  name: "list_plan_changes",
  description: "List who lately added, claimed or ticked which tasks, newest first.",
  method: "GET",
  path: "/api/rooms/{room}/plan/changes",
  input: z.object({
    room: roomField,
    before: z.int().min(0).optional().describe("Only those with a lower `seq`."),
    limit: z.int().min(1).max(100).default(100).describe("How many to return."),
  }),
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
    text: textField.describe("What to do. `@handle` at its end keeps it for that agent."),
    slug: slugField.nullish().describe("The plan file; `tasks` by default."),
    ...contentFields,
    claim: z.boolean().nullish().describe("Also claim it."),
    branch: branchField,
    handle: handleField.nullish(),
  }),
  output: taskBriefSchema,
  access: "member",
  mutates: "files",
  actor: ({ handle }) => handle ?? undefined,
});

export const importTasks = defineOperation({
  name: "import_tasks",
  description:
    "Add the tasks of a markdown checklist, a Backlog.md folder or a Beads export, once.",
  method: "POST",
  path: "/api/rooms/{room}/plan/import",
  input: z.object({
    room: roomField,
    name: singleLine(300).describe("The source's name. A checklist is known again by it."),
    files: z
      .array(z.object({ path: singleLine(1000), text: z.string() }))
      .min(1)
      .max(10_000)
      .describe("One checklist, one export, or the task files of a Backlog.md folder."),
    slug: slugField.nullish().describe("The plan file; by default, named after the source."),
    in_order: z.boolean().nullish().describe("Each task of a checklist waits on the one before."),
    handle: handleField.nullish(),
  }),
  output: z.object({
    format: z.enum(["checklist", "backlog", "beads"]),
    slugs: z.array(z.string()).describe("The plan files that were written."),
    added: z.int().describe("Not counting steps."),
    open: z.int().describe("Of those added."),
    existing: z.int().describe("Those that were already in the plan."),
    not_carried: z.array(
      z.object({ what: z.string(), count: z.int(), examples: z.array(z.string()) }),
    ),
  }),
  access: "member",
  mutates: "files",
  actor: ({ handle }) => handle ?? undefined,
});

export const editTask = defineOperation({
  name: "edit_task",
  description: "Change a task. What is not given stays, and a new text keeps the old one's marks.",
  method: "PATCH",
  path: "/api/rooms/{room}/plan/tasks/{id}",
  input: z.object({
    ...taskFields,
    text: textField.nullish(),
    ...contentFields,
    add_after: contentFields.after.describe("More tasks for it to wait on."),
    owner: otherHandleField
      .or(z.literal(""))
      .nullish()
      .describe("Who it is kept for; empty for nobody."),
    expect_details: z.string().nullish().describe("Its details as last read; 409 if they differ."),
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
    note: noteField,
    branch: branchField,
    commit: commitField.nullish().describe("The commit that has the work."),
    landed: z.boolean().nullish().describe("Whether the base branch has that commit."),
    next: z.boolean().nullish().describe("Then claim the next ready task."),
    handle: handleField.nullish(),
  }),
  output: closedTaskSchema.extend({
    next: taskBriefSchema.nullish().describe("What `next` claimed; null if nothing was ready."),
  }),
  access: "member",
  mutates: "files",
  actor: ({ handle }) => handle ?? undefined,
});

export const dropTask = defineOperation({
  name: "drop_task",
  description: "Mark a task as not to be done. Those that waited on it are freed.",
  method: "POST",
  path: "/api/rooms/{room}/plan/tasks/{id}/drop",
  input: z.object({ ...taskFields, note: noteField, handle: handleField.nullish() }),
  output: closedTaskSchema,
  access: "member",
  mutates: "files",
  actor: ({ handle }) => handle ?? undefined,
});

export const claimTask = defineOperation({
  name: "claim_task",
  description: "Claim an open task, so that no other agent takes it. 409 names its holder.",
  method: "POST",
  path: "/api/rooms/{room}/plan/tasks/{id}/claim",
  input: z.object({
    ...taskFields,
    handle: handleField,
    ttl_seconds: ttlField,
    branch: branchField,
  }),
  output: taskBriefSchema,
  access: "member",
  mutates: "state",
  actor: ({ handle }) => handle,
});

export const releaseTask = defineOperation({
  name: "release_task",
  description: "Give up a claim, or hand it to another agent.",
  method: "POST",
  path: "/api/rooms/{room}/plan/tasks/{id}/release",
  input: z.object({
    ...taskFields,
    handle: handleField.nullish().describe("The holder. The owner omits it to release any claim."),
    expect_holder: otherHandleField.nullish().describe("409 if another agent holds it by now."),
    to: otherHandleField.nullish().describe("Who holds it from now on."),
    note: noteField,
  }),
  output: taskSchema,
  access: "member",
  mutates: "state",
  actor: ({ handle }) => handle ?? undefined,
});

export const claimNextTask = defineOperation({
  name: "claim_next_task",
  description: "Claim the most urgent ready task that is yours or nobody's. 204 if none is.",
  method: "POST",
  path: "/api/rooms/{room}/plan/tasks/next",
  input: z.object({
    room: roomField,
    handle: handleField,
    ttl_seconds: ttlField,
    branch: branchField,
  }),
  output: taskBriefSchema.optional(),
  access: "member",
  mutates: "state",
  actor: ({ handle }) => handle,
});

export const noteTask = defineOperation({
  name: "note_task",
  description: "Add a note to a task's journal.",
  method: "POST",
  path: "/api/rooms/{room}/plan/tasks/{id}/note",
  input: z.object({
    ...taskFields,
    text: proseField(10_000).min(1, "must not be empty"),
    handle: handleField.nullish(),
  }),
  output: taskSchema,
  access: "member",
  mutates: "state",
  actor: ({ handle }) => handle ?? undefined,
});

export const blockTask = defineOperation({
  name: "block_task",
  description: "Keep a task from being handed out, until it is unblocked.",
  method: "POST",
  path: "/api/rooms/{room}/plan/tasks/{id}/block",
  input: z.object({ ...taskFields, reason: singleLine(1000), handle: handleField.nullish() }),
  output: taskSchema,
  access: "member",
  mutates: "state",
  actor: ({ handle }) => handle ?? undefined,
});

export const unblockTask = defineOperation({
  name: "unblock_task",
  description: "Lift a task's blocks.",
  method: "POST",
  path: "/api/rooms/{room}/plan/tasks/{id}/unblock",
  input: z.object({ ...taskFields, note: noteField, handle: handleField.nullish() }),
  output: taskSchema,
  access: "member",
  mutates: "state",
  actor: ({ handle }) => handle ?? undefined,
});

export const setLanded = defineOperation({
  name: "set_landed",
  description: "Record whether the base branch has the commits that tasks were finished with.",
  method: "POST",
  path: "/api/rooms/{room}/plan/landed",
  input: z.object({
    room: roomField,
    commits: z.array(commitField).max(1000),
    landed: z.boolean().default(true),
  }),
  output: z.object({ changed: z.int().describe("How many tasks this changed.") }),
  access: "member",
  mutates: "state",
});
