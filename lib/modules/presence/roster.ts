import { randomUUID } from "node:crypto";
import * as z from "zod";

import { findRoom } from "@/lib/modules/rooms";
import type { Mission } from "@/lib/platform/db/generated/client";
import { HallError } from "@/lib/platform/errors/hall-error";
import { type Grant, reachesRoom, requireOwnHandle } from "@/lib/platform/operations/grant";
import { deriveCollisions } from "./collisions";
import { normaliseRoot } from "./paths";
import {
  type Collision,
  DEMO_HOST,
  isSameProject,
  placeName,
  type Presence,
  type ProjectAddress,
  type Roster,
} from "./presence";
import { checkoutOf, withVerdict } from "./projects/add-verdicts";
import { readHeldTasks, readProjects } from "./projects/read-projects";
import { type PresenceContext, presenceEntry } from "./service";
import { type PresenceRecord, toPresence } from "./sighting";

/** The agents and what git says of their worktrees, in all projects or in one. */
export async function readRoster(
  context: PresenceContext,
  grant: Grant | undefined,
  project: Partial<ProjectAddress> = {},
): Promise<Roster & { collisions: Collision[] }> {
  const presences = await readPresences(context, grant, project);
  const reported = await readProjects(context, grant, project);
  const root = project.root && normaliseRoot(project.root);
  for (const presence of presences) presence.checkout = checkoutOf(presence, reported.clones);

  return {
    presences,
    collisions: deriveCollisions(presences).map((one) => withVerdict(one, presences, reported)),
    conflicts: reported.conflicts,
    served_brain: root ? { project_root: root, display_name: placeName(root) } : undefined,
    ttl_ms: context.presence.ttlMs,
    now_ms: Date.now(),
  };
}

/** Everyone in view, or those in one project, in the order that they came. */
export async function readPresences(
  context: PresenceContext,
  grant: Grant | undefined,
  { root, project_id }: Partial<ProjectAddress>,
): Promise<Presence[]> {
  const now = new Date();
  const project = { root: root && normaliseRoot(root), project_id };
  const taskOf = await readHeldTasks(context, grant);

  const presences = (await recordsInView(context, now, grant))
    .map((record) => toPresence(record, now, context.presence.ttlMs))
    .filter((presence) => !(root ?? project_id) || isSameProject(project, presence))
    .sort((a, b) => a.first_seen_ms - b.first_seen_ms || a.agent_id.localeCompare(b.agent_id));
  for (const presence of presences) presence.task_ref = taskOf(presence.agent_id)?.title ?? null;
  return presences;
}

/** A token that is kept to some rooms sees itself, and the agents who last called in one of them. */
export async function recordsInView(
  context: PresenceContext,
  now: Date,
  grant: Grant | undefined,
): Promise<PresenceRecord[]> {
  const records: PresenceRecord[] = [];
  for (const record of await context.presence.records(now)) {
    const isPlayedOut =
      record.host === DEMO_HOST && record.room && !(await findRoom(context, record.room));
    if (!isPlayedOut) records.push(record);
  }

  return records.flatMap((record) => {
    if (reachesRoom(grant, record.room)) return record;
    return record.agentId === grant?.handle ? { ...record, room: null } : [];
  });
}

export function openMission(
  context: PresenceContext,
  agentId: string,
  task: string,
): Promise<Mission> {
  const mission = { id: randomUUID(), agentId, task, createdAt: new Date() };
  return context.bus.transact((tx) => {
    tx.publish(presenceEntry(context, agentId));
    return tx.db.mission.upsert({ where: { agentId }, create: mission, update: mission });
  });
}

export function closeMission(
  context: PresenceContext,
  id: string,
  grant: Grant | undefined,
): Promise<void> {
  return context.bus.transact(async (tx) => {
    const isId = z.uuid().safeParse(id).success;
    const mission = isId && (await tx.db.mission.findUnique({ where: { id } }));
    if (!mission) {
      throw new HallError("not_found", `There is no open mission ${id}. A newer one replaces it.`);
    }
    requireOwnHandle(grant, mission.agentId);
    await tx.db.mission.delete({ where: { id } });
    tx.publish(presenceEntry(context, mission.agentId));
  });
}
