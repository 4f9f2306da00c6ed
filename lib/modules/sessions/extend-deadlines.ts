import { folderOf } from "@/lib/modules/rooms";
import type { Transaction } from "@/lib/platform/bus/bus";
import type { Gap } from "@/lib/platform/jobs/downtime";
import type { SessionsContext } from "./service";
import { applyEvent } from "./store/change-session";
import { fromRow } from "./store/stored-session";

/** Gives every live session's window, round or stage the time that the Hall was down. */
export async function extendDeadlines(
  context: SessionsContext,
  tx: Transaction,
  { since, ms }: Gap,
): Promise<void> {
  // The lock that `withSessions` takes, for each of these rooms.
  await tx.db.$executeRaw`
    SELECT 1 FROM rooms WHERE id IN (SELECT room_id FROM sessions WHERE is_live)
    ORDER BY id FOR NO KEY UPDATE`;

  const live = await tx.db.session.findMany({ where: { isLive: true }, include: { room: true } });
  for (const { room, ...row } of live) {
    const stored = fromRow({ ...room, dir: folderOf(context, room.name) }, row);
    await applyEvent(tx, stored, { type: "downtime", since: since.getTime(), ms });
  }
}
