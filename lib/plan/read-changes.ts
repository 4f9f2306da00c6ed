import { Prisma } from "@/lib/db/generated/client";
import type { Hall } from "@/lib/runtime/hall";
import type { PlanChange } from "./plan";

const MOST_LISTED = 100;
/** How `announcePlan` begins an entry that names tasks. */
const PATTERN = '{"type":"plan_changed",%"tasks":[%';

/** Newest first, from the room's last `lookBack` log entries: the log has no index by type. */
export async function readPlanChanges(
  hall: Hall,
  room: string,
  lookBack = 5000,
): Promise<PlanChange[]> {
  const rows = await hall.db.query<{ seq: number; data: string }>(Prisma.sql`
    SELECT id::float8 AS seq, data
    FROM (SELECT id, data FROM log_entries WHERE room = ${room} ORDER BY id DESC LIMIT ${lookBack})
      AS latest
    WHERE data LIKE ${PATTERN}
    ORDER BY id DESC LIMIT ${MOST_LISTED}`);
  return rows.map(({ seq, data }) => {
    const { at, tasks } = JSON.parse(data) as Omit<PlanChange, "seq">;
    return { seq, at, tasks };
  });
}
