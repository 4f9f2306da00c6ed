import type { Queries } from "@/lib/db/database";
import { finishedIssues, TASKS_KEY } from "@/lib/negotiation/records/compile-plan";
import type { StoredSession } from "@/lib/negotiation/store/stored-session";

/** The needs whose tasks in the plan are all ticked. */
export async function findFinishedNeeds(
  db: Queries,
  { channel, session }: StoredSession,
): Promise<string[]> {
  if (!session.table) return [];
  const plan = await db.memory.findUnique({
    where: { roomId_key: { roomId: channel.room.id, key: TASKS_KEY } },
    select: { body: true },
  });
  const titles = session.table.needs.map(({ title }) => title);
  return plan ? finishedIssues(plan.body, titles) : [];
}
