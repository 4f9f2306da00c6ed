import type { Prisma } from "@/lib/db/generated/client";
import { findSessions } from "@/lib/negotiation/store/find-session";
import type { StoredSession } from "@/lib/negotiation/store/stored-session";
import type { Hall } from "@/lib/runtime/hall";

/** The id of the first session at a Table, which stands for those linked to it too. */
export function tableIdOf({ id, session }: StoredSession): string {
  return session.tableId ?? id;
}

export function atTableOf(stored: StoredSession): Prisma.SessionWhereInput {
  const tableId = tableIdOf(stored);
  return { OR: [{ id: tableId }, { tableId }] };
}

/** The agreements that a change overrules: the Table's first, and earlier changes to the same need. */
export async function findAmended(hall: Hall, stored: StoredSession): Promise<StoredSession[]> {
  const needs = stored.session.table?.change?.needs;
  if (!needs) return [];
  const where = { ...atTableOf(stored), state: "complete", NOT: { id: stored.id } };
  return (await findSessions(hall, where)).filter(
    ({ session }) => session.table?.change?.needs.some((need) => needs.includes(need)) ?? true,
  );
}
