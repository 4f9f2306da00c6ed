import * as z from "zod";
import { defineEvent } from "@/lib/platform/events";
import { defineOperation } from "@/lib/platform/operations/define";
import {
  handleField,
  roomField,
  singleLine,
  timestampField,
} from "@/lib/platform/operations/fields";

export const idleChanged = defineEvent("idle_changed", { agent_id: z.string() });

const idleAgentSchema = z.object({
  agent_id: z.string(),
  room: z.string().nullable(),
  worktree: z.string().nullable(),
  idle_since: timestampField,
  takes_work: z.boolean().describe("Whether a task that anybody could take may wake it."),
  wakes_last_hour: z.int(),
  held: z
    .enum(["hourly_cap", "loop"])
    .nullable()
    .describe("The guard that keeps it asleep although something needs it."),
});

export type IdleAgent = z.infer<typeof idleAgentSchema>;

export function describeIdle({ held, takes_work: takesWork }: IdleAgent): string {
  if (held === "hourly_cap") return "not woken: it has had its wakes for this hour";
  if (held === "loop") return "not woken until you prompt it or write to it";
  return takesWork ? "wakes when needed, or for a ready task" : "wakes when needed";
}

const ofAgent = {
  method: "POST",
  access: "member",
  scope: "filtered",
  mutates: "state",
  actor: (input: { handle: string }) => input.handle,
} as const;

export const awaitWake = defineOperation({
  ...ofAgent,
  name: "await_wake",
  description:
    "Wait, for an idle agent, until it should be woken. This reads nothing for it, is no sighting and renews no claim.",
  path: "/api/agents/{handle}/idle",
  input: z.object({
    handle: handleField,
    waiter: singleLine(64).describe("Any id, the same on each call until the agent is woken."),
    is_new: z.boolean().default(false).describe("On a waiter's first call: it replaces any other."),
    room: roomField.optional(),
    work: z.boolean().default(false).describe("Wake it for a ready task in that room too."),
    timeout_s: z.number().min(0).max(600).default(25).describe("How long to wait."),
  }),
  output: z.object({
    outcome: z
      .enum(["wake", "waiting", "replaced"])
      .describe(
        "On waiting, call again. On replaced, stop: the agent is busy or has another waiter.",
      ),
    reason: z.enum(["inbox", "task"]).optional().describe("With wake: where it should look."),
  }),
  passive: true,
});

export const reportPrompt = defineOperation({
  ...ofAgent,
  name: "report_prompt",
  description: "Say that an agent's user has prompted it, which ends its wait and any loop.",
  path: "/api/agents/{handle}/prompt",
  input: z.object({ handle: handleField }),
  output: z.void(),
});

export const reportExit = defineOperation({
  ...ofAgent,
  name: "report_exit",
  description: "Say that an agent's client has exited. It leaves the roster, and keeps its claims.",
  path: "/api/agents/{handle}/exit",
  input: z.object({ handle: handleField }),
  output: z.void(),
  passive: true,
});

export const listIdleAgents = defineOperation({
  name: "list_idle_agents",
  description: "List the idle agents that can be woken. Waiting does not make one a presence.",
  method: "GET",
  path: "/api/idle-agents",
  input: z.object({}),
  output: z.object({ idle: z.array(idleAgentSchema) }),
  access: "member",
  scope: "filtered",
  mutates: false,
});
