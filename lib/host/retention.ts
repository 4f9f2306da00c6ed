import { MESSAGE_HISTORY, UNRESOLVED } from "@/lib/modules/messages";
import { MESSAGE_ENTRY } from "@/lib/modules/messages/contract";
import { planChanged } from "@/lib/modules/plan/contract";
import type { Context } from "@/lib/platform/context";
import { Prisma } from "@/lib/platform/db/generated/client";
import { logTrimmed } from "@/lib/platform/events";

const DAY_MS = 86_400_000;
const ROWS_AT_A_TIME = 500;

/** A plan's history is read from the log, so each room keeps this much of it apart from the rest. */
const PLAN_ENTRIES = 500;

export async function applyRetention(context: Context): Promise<void> {
  await trimLog(context);
  await deleteOldMessages(context);
}

/** The newest entry that goes is left as a mark, which tells a late reader that it missed some. */
async function trimLog(context: Context): Promise<void> {
  const { item, type } = logTrimmed.entry({});
  const [mark] = await context.db.query<{ id: number }>(Prisma.sql`
    UPDATE log_entries
    SET (type, data, room, session_id, audience, expires_at) =
        (${type}, ${JSON.stringify(item)}, NULL, NULL, '{}', NULL)
    WHERE type <> ${type} AND id = (
      SELECT id FROM log_entries WHERE type <> ${planChanged.type}
      ORDER BY id DESC OFFSET ${context.settings.retention.log_entries} LIMIT 1
    )
    RETURNING id::float8`);
  if (!mark) return;

  await deleteInSteps(
    context,
    Prisma.sql`
    DELETE FROM log_entries WHERE id IN (
      SELECT id FROM log_entries WHERE id < ${mark.id} AND type <> ${planChanged.type}
      ORDER BY id LIMIT ${ROWS_AT_A_TIME}
    ) RETURNING 1`,
  );
  await deleteInSteps(
    context,
    Prisma.sql`
    DELETE FROM log_entries WHERE id IN (
      SELECT id FROM (
        SELECT id, row_number() OVER (PARTITION BY room ORDER BY id DESC) AS place
        FROM log_entries WHERE id < ${mark.id} AND type = ${planChanged.type}
      ) AS older WHERE place > ${PLAN_ENTRIES} LIMIT ${ROWS_AT_A_TIME}
    ) RETURNING 1`,
  );
}

/** An event that is still open stays, and so does all that was said in a session that is live. */
async function deleteOldMessages(context: Context): Promise<void> {
  const days = context.settings.retention.message_days;
  if (days === 0) return;

  const cutOff = new Date(Date.now() - days * DAY_MS);
  const deleted = await deleteInSteps(
    context,
    Prisma.sql`
    DELETE FROM messages WHERE seq IN (
      SELECT seq FROM messages
      WHERE seq < coalesce(
          (SELECT seq FROM messages WHERE created_at >= ${cutOff} ORDER BY seq LIMIT 1), 2 ^ 62)::bigint
        AND created_at < ${cutOff}
        AND (status IS NULL OR status <> ALL (${UNRESOLVED}))
        AND NOT EXISTS (SELECT FROM sessions WHERE sessions.id = session_id AND is_live)
      ORDER BY seq LIMIT ${ROWS_AT_A_TIME}
    ) RETURNING 1`,
    [MESSAGE_HISTORY],
  );
  if (deleted === 0) return;

  await deleteInSteps(
    context,
    Prisma.sql`
    DELETE FROM log_entries WHERE id IN (
      SELECT id FROM log_entries WHERE type = ${MESSAGE_ENTRY} AND NOT EXISTS (
        SELECT FROM messages WHERE messages.id = (data::json ->> 'id')::uuid
      ) LIMIT ${ROWS_AT_A_TIME}
    ) RETURNING 1`,
  );
}

/** Repeats a deletion of some rows until it finds no more, and resolves to how many went. */
async function deleteInSteps(
  { db, pacer, closing }: Context,
  deletion: Prisma.Sql,
  cachedParts: readonly string[] = [],
): Promise<number> {
  const step = async (): Promise<number> => {
    const { length } = await db.query(deletion);
    if (length > 0) db.invalidate(cachedParts);
    return length;
  };
  let total = 0;
  for (let rows = ROWS_AT_A_TIME; rows === ROWS_AT_A_TIME && !closing.aborted; total += rows) {
    rows = await pacer.step(step);
  }
  return total;
}
