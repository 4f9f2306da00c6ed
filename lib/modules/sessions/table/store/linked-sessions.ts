import type { Queries } from "@/lib/platform/db/database";
import type { Prisma } from "@/lib/platform/db/generated/client";
import { titleOf } from "../../machine/select";
import { finishedIssues, TASKS_KEY } from "../../records/compile-plan";
import { agreementsOn } from "../../records/write-records";
import type { SessionsContext } from "../../service";
import { findSessions } from "../../store/find-session";
import type { StoredSession } from "../../store/stored-session";

/** The id of the first session at a Table, which stands for those linked to it too. */
export function tableIdOf({ id, session }: StoredSession): string {
  return session.tableId ?? id;
}

export function atTableOf(stored: StoredSession): Prisma.SessionWhereInput {
  const tableId = tableIdOf(stored);
  return { OR: [{ id: tableId }, { tableId }] };
}

/** The agreements that a change overrules: the Table's first, and earlier changes to the same need. */
export async function findAmended(
  context: SessionsContext,
  stored: StoredSession,
): Promise<StoredSession[]> {
  const needs = stored.session.table?.change?.needs;
  if (!needs) return [];
  const where = { ...atTableOf(stored), state: "complete", NOT: { id: stored.id } };
  return (await findSessions(context, where)).filter(
    ({ session }) => session.table?.change?.needs.some((need) => needs.includes(need)) ?? true,
  );
}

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
