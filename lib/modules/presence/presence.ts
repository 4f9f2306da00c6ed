import * as z from "zod";
import { defineEvent } from "@/lib/platform/events";

import { checkoutSchema, conflictSchema } from "./projects/project";

export const presenceSchema = z.object({
  agent_id: z.string(),
  root: z.string().describe("The project, or room:<name> for an agent that has reported none."),
  caller_root: z.string().nullish().describe("Its own worktree, when that is not the root."),
  project_id: z.string().nullish().describe("The same in every clone of its repository."),
  checkout: checkoutSchema.optional().describe("Its worktree, as the last forecast found it."),
  host: z.string().nullish().describe("Equal paths on two machines are two places."),
  first_seen_ms: z.number(),
  last_seen_ms: z.number(),
  query_count: z.int().describe("Calls since it was first seen."),
  mutation: z.object({
    observed_at_ms: z.number().nullish().describe("Its last write, if within the TTL."),
    observed: z.enum(["edit", "room"]).nullish().describe("A file edit, or memory or the plan."),
    declared_intent: z.string().nullish().describe("What it says that it means to change."),
  }),
  task_ref: z.string().nullish().describe("Its open mission, else the task that it has claimed."),
  room: z.string().nullish().describe("The room of its last call in one."),
  working_set: z.array(z.string()).optional().describe("Declared paths and recent edits."),
});

export type Presence = z.infer<typeof presenceSchema>;

export const collisionSchema = z.object({
  brain_root: z.string(),
  caller_root: z.string().nullish().describe("The shared worktree, when that is not the root."),
  agent_ids: z.array(z.string()),
  reason: z.enum(["same_worktree", "declared_overlap"]),
  paths: z.array(z.string()).optional().describe("For declared_overlap: where the sets meet."),
  merge: z
    .enum(["clean", "conflict", "untried"])
    .optional()
    .describe("For declared_overlap: what git said of those paths. untried: it cannot say."),
  separate_files: z
    .boolean()
    .optional()
    .describe("For same_worktree: each named files, and no two meet."),
});

export type Collision = z.infer<typeof collisionSchema>;

export const rosterSchema = z.object({
  presences: z.array(presenceSchema),
  collisions: z.array(collisionSchema).optional(),
  conflicts: z.array(conflictSchema).optional().describe("These outlast the TTL."),
  served_brain: z.object({ project_root: z.string(), display_name: z.string() }).optional(),
  ttl_ms: z.number().optional().describe("How long a sighting or a mutation counts."),
  now_ms: z.number().optional().describe("The server's clock, from which to reckon ages."),
});

export type Roster = z.infer<typeof rosterSchema>;

/** The machine of the demo's scripted agents, which leave the Hall with their room. */
export const DEMO_HOST = "(demo)";

/** The root of an agent that has never said where it works. */
export const ROOM_ROOT_PREFIX = "room:";

export function isProject(root: string | null): boolean {
  return root !== null && !root.startsWith(ROOM_ROOT_PREFIX);
}

export type ProjectAddress = Pick<Presence, "root" | "project_id">;

/** By id where both have one, and otherwise by path. */
export function isSameProject(a: Partial<ProjectAddress>, b: ProjectAddress): boolean {
  return a.project_id && b.project_id ? a.project_id === b.project_id : a.root === b.root;
}

/** An agent's checkout, as a phrase that follows "in". A room must not be taken for one. */
export function describePlace({ root, caller_root: worktree }: Presence): string {
  if (isProject(root)) return placeName(worktree ?? root);
  const room = root.slice(ROOM_ROOT_PREFIX.length);
  return `${room ? `the room ${room}` : "the Hall"} (no checkout reported)`;
}

/** A bare repository inside its project's folder, such as `shop/.bare`, goes by that folder's name. */
const NAMELESS = /^(\.(bare|git|repo)(\.git)?)?$/;

/** The last part of a path from any operating system, or a room's name. */
export function placeName(root: string): string {
  if (root.startsWith(ROOM_ROOT_PREFIX)) return root.slice(ROOM_ROOT_PREFIX.length) || "the Hall";
  return root.split(/[\\/]/).findLast((part) => !NAMELESS.test(part)) ?? root;
}

export const presenceChanged = defineEvent("presence_changed", { agent_id: z.string() });
