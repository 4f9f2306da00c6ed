import { type Grant, reachesRoom } from "@/lib/auth/grant";
import { findClaimedTasks } from "@/lib/plan/claims";
import type { Hall } from "@/lib/runtime/hall";
import { deriveCollisions } from "./collisions";
import { normaliseRoot } from "./paths";
import { type Collision, placeName, type Presence, type Roster } from "./presence";
import { toPresence } from "./sighting";
import { trailsInView } from "./trails-in-view";

/** Everyone in view, or those in the project at `brain`, in the order that they came. */
export async function readRoster(
  hall: Hall,
  grant: Grant | undefined,
  brain?: string,
): Promise<Roster & { collisions: Collision[] }> {
  const now = new Date();
  const { ttlMs } = hall.presence;
  const root = brain === undefined ? undefined : normaliseRoot(brain);
  const inView = (await trailsInView(hall, now, grant))
    .map((trail) => toPresence(trail, now, ttlMs))
    .filter((presence) => root === undefined || presence.root === root)
    .sort((a, b) => a.first_seen_ms - b.first_seen_ms || a.agent_id.localeCompare(b.agent_id));

  return {
    presences: await withTasks(hall, inView, grant),
    collisions: deriveCollisions(inView),
    served_brain: root ? { project_root: root, display_name: placeName(root) } : undefined,
    ttl_ms: ttlMs,
    now_ms: now.getTime(),
  };
}

async function withTasks(
  hall: Hall,
  presences: Presence[],
  grant: Grant | undefined,
): Promise<Presence[]> {
  if (presences.length === 0) return presences;
  const { db } = hall;
  const missions = await db.remember(["missions"], "missions", () => db.prisma.mission.findMany());
  const claims = (await findClaimedTasks(hall)).filter(({ room }) => reachesRoom(grant, room));
  return presences.map((presence) => ({
    ...presence,
    task_ref:
      missions.find((mission) => mission.agentId === presence.agent_id)?.task ??
      claims.find((claim) => claim.handle === presence.agent_id)?.text ??
      null,
  }));
}
