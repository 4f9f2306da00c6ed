import type { Grant } from "@/lib/platform/operations/grant";
import { listOf } from "@/lib/platform/text/list-of";
import { deriveCollisions } from "./collisions";
import { explainCollision } from "./describe-collision";
import type { Collision } from "./presence";
import { recordsInView } from "./roster";
import type { PresenceContext } from "./service";
import { toPresence, touchesFiles } from "./sighting";

/** More would push a message or a task out of the same result, and those too are told only once. */
const MAX_COLLISION_NOTICES = 2;

function adviceOn({ reason, separate_files: isSeparate }: Collision): string {
  if (reason === "declared_overlap")
    return "Agree in the room who changes those, or the merge will conflict.";
  const otherwise = isSeparate
    ? "commit only your own files, by name"
    : "agree in the room who edits what";
  return `Move to a git worktree of your own, or ${otherwise}.`;
}

/**
 * The collisions that an agent has not been told of since they began. Only agents that touch
 * files are interrupted: two that write to a room from one checkout do each other no harm.
 */
export async function tellCollisions(
  context: PresenceContext,
  agentId: string,
  grant: Grant | undefined,
): Promise<string[]> {
  const now = new Date();
  const { ttlMs } = context.presence;
  const records = await recordsInView(context, now, grant);
  const editors = records
    .filter((record) => touchesFiles(record, now, ttlMs))
    .map((record) => toPresence(record, now, ttlMs));
  const collisions = deriveCollisions(editors).filter(({ agent_ids }) =>
    agent_ids.includes(agentId),
  );

  const keysOf = ({ reason, agent_ids }: Collision): string[] =>
    agent_ids.filter((other) => other !== agentId).map((other) => `${reason} ${other}`);
  const keys = collisions.flatMap(keysOf);
  const toldOf = records.find((record) => record.agentId === agentId)?.toldOf ?? [];
  if (keys.join("\n") === toldOf.join("\n")) return [];

  const untold = await context.presence.markTold(agentId, keys);
  const fresh = collisions.filter((each) => keysOf(each).some((key) => untold.includes(key)));
  const notices = fresh.map(
    (collision) => `Collision: ${explainCollision(collision, editors)} ${adviceOn(collision)}`,
  );
  if (fresh.length <= MAX_COLLISION_NOTICES) return notices;

  const explained = MAX_COLLISION_NOTICES - 1;
  const others = new Set(fresh.slice(explained).flatMap(({ agent_ids }) => agent_ids));
  others.delete(agentId);
  return [
    ...notices.slice(0, explained),
    `Collision: you also collide with ${listOf([...others])}. Catch up on the room to see where.`,
  ];
}
