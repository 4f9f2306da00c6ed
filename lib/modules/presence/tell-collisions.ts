import type { Grant } from "@/lib/platform/operations/grant";
import { quote } from "@/lib/platform/text/format";
import { listOf } from "@/lib/platform/text/list-of";
import { deriveCollisions } from "./collisions";
import { explainCollision } from "./describe-collision";
import type { Collision } from "./presence";
import { withVerdict } from "./projects/add-verdicts";
import { readProjects } from "./projects/read-projects";
import { recordsInView } from "./roster";
import type { PresenceContext } from "./service";
import { toPresence, touchesFiles } from "./sighting";

/** More would push a message or a task out of the same result, and those too are told only once. */
const MAX_COLLISION_NOTICES = 2;

function adviceOn(collision: Collision, agentId: string): string {
  const { reason, merge, separate_files: isSeparate } = collision;
  if (merge === "untried") return "Agree in the room who changes those.";
  if (reason === "declared_overlap") {
    const other = collision.agent_ids.find((id) => id !== agentId) ?? "";
    return `That need not be a conflict. See their changes with: mycelium peek ${quote(other)}`;
  }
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
  /** The answer that these go with describes the collisions, so only the advice is left to give. */
  isDescribed = false,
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
  const reported = await readProjects(context, grant);
  // Where git has spoken there is a conflict, which has a notice of its own, or nothing to say.
  const isSettled = (collision: Collision): boolean =>
    collision.reason === "declared_overlap" &&
    (withVerdict(collision, editors, reported).merge === "clean" ||
      reported.conflicts.some(({ agent_ids }) =>
        collision.agent_ids.every((id) => agent_ids.includes(id)),
      ));
  const fresh = collisions.filter(
    (each) => keysOf(each).some((key) => untold.includes(key)) && !isSettled(each),
  );
  const notices = fresh.map((collision) => {
    const others = listOf(collision.agent_ids.filter((id) => id !== agentId));
    const what = isDescribed ? `with ${others}.` : explainCollision(collision, editors);

    return `Collision: ${what} ${adviceOn(collision, agentId)}`;
  });
  if (fresh.length <= MAX_COLLISION_NOTICES) return notices;

  const explained = MAX_COLLISION_NOTICES - 1;
  const others = new Set(fresh.slice(explained).flatMap(({ agent_ids }) => agent_ids));
  others.delete(agentId);
  return [
    ...notices.slice(0, explained),
    `Collision: you also collide with ${listOf([...others])}. Catch up on the room to see where.`,
  ];
}
