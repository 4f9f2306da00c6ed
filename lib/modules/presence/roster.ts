import { randomUUID } from "node:crypto";
import * as z from "zod";

import { findRoom } from "@/lib/modules/rooms";
import type { Mission } from "@/lib/platform/db/generated/client";
import { HallError } from "@/lib/platform/errors/hall-error";
import { type Grant, reachesRoom, requireOwnHandle } from "@/lib/platform/operations/grant";
import { deriveCollisions } from "./collisions";
import { normaliseRoot } from "./paths";
import { type Collision, DEMO_HOST, isSameProject, placeName, type Roster } from "./presence";
import { checkoutOf, withVerdict } from "./projects/add-verdicts";
import { readHeldTasks, readProjects } from "./projects/read-projects";
import { type PresenceContext, presenceEntry } from "./service";
import { type PresenceRecord, toPresence } from "./sighting";

/** Everyone in view, or those in one project, in the order that they came. */
export async function readRoster(
  context: PresenceContext,
  grant: Grant | undefined,
  brain?: string,
  projectId?: string | null,
): Promise<Roster & { collisions: Collision[] }> {
  const now = new Date();
  const { ttlMs } = context.presence;
  const root = brain === undefined ? undefined : normaliseRoot(brain);
  const project = { root, project_id: projectId };

  const inView = (await recordsInView(context, now, grant))
    .map((record) => toPresence(record, now, ttlMs))
    .filter((presence) => !(root ?? projectId) || isSameProject(project, presence))
    .sort((a, b) => a.first_seen_ms - b.first_seen_ms || a.agent_id.localeCompare(b.agent_id));
  const reported = await readProjects(context, grant, project);
  const taskOf = await readHeldTasks(context, grant);

  return {
    presences: inView.map((presence) => ({
      ...presence,
      task_ref: taskOf(presence.agent_id)?.title ?? null,
      checkout: checkoutOf(presence, reported.clones),
    })),
    collisions: deriveCollisions(inView).map((collision) =>
      withVerdict(collision, inView, reported),
    ),
    conflicts: reported.conflicts,
    served_brain: root ? { project_root: root, display_name: placeName(root) } : undefined,
    ttl_ms: ttlMs,
    now_ms: now.getTime(),
  };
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
