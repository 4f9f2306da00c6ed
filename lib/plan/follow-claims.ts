import type { Queries } from "@/lib/db/database";
import type { Room } from "@/lib/rooms/find-room";
import { TITLE_SLUG } from "./plan";
import { type PlanEdit, traceTasks } from "./trace-tasks";

/**
 * Moves claims with their tasks and ends those whose tasks are done. A claim whose task is gone
 * waits out its time unrenewed, in case the task comes back.
 */
export async function followClaims(
  db: Queries,
  room: Room,
  edits: readonly PlanEdit[],
): Promise<void> {
  const taskEdits = edits.filter(({ slug }) => slug !== TITLE_SLUG);
  const claims = await db.claim.findMany({
    where: {
      roomId: room.id,
      OR: [{ slug: { in: taskEdits.map(({ slug }) => slug) } }, { line: null }],
    },
  });
  if (claims.length === 0) return;

  const traced = traceTasks(claims, taskEdits);
  for (const claim of claims) {
    const task = traced.get(claim);
    const where = { id: claim.id };
    const { slug, line, text } = task ?? { ...claim, line: null };
    if (task?.done) {
      await db.claim.deleteMany({ where });
    } else if (slug !== claim.slug || line !== claim.line || text !== claim.text) {
      await db.claim.updateMany({ where, data: { slug, line, text } });
    }
  }
}
