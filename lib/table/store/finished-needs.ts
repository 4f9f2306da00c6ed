import type { Queries } from "@/lib/db/database";
import { titleOf } from "@/lib/negotiation/machine/select";
import { agreementsOn } from "@/lib/negotiation/records/agreements-on";
import { finishedIssues, TASKS_KEY } from "@/lib/negotiation/records/compile-plan";
import type { StoredSession } from "@/lib/negotiation/store/stored-session";

/** The needs whose tasks in the plan are all ticked. Another topic's task of the same name does not count. */
export async function findFinishedNeeds(
  db: Queries,
  { channel, session, shortId }: StoredSession,
): Promise<string[]> {
  if (!session.table) return [];
  const plan = await db.memory.findUnique({
    where: { roomId_key: { roomId: channel.room.id, key: TASKS_KEY } },
    select: { body: true },
  });
  const titles = session.table.needs.map(({ title }) => title);
  const agreements = [shortId, ...agreementsOn(channel.room, titleOf(session))];
  return finishedIssues(plan?.body ?? "", titles, agreements);
}
