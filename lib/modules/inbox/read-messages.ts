import { isUnexpired } from "@/lib/modules/messages";
import { mentions } from "@/lib/modules/plan";
import type { Room } from "@/lib/modules/rooms";
import { type Message, Prisma } from "@/lib/platform/db/generated/client";
import type { InboxContext } from "./handlers";

/** The opening of a message, with the number in its list. */
export interface Listed extends Pick<Message, "id" | "sender" | "status" | "content"> {
  readonly list: "inbox" | "concern" | "action";
  readonly total: number;
  /** Whether the count was stopped before the list's end. */
  readonly isAtLeast?: boolean;
}

type Row = Omit<Listed, "list"> & { readonly list: string };

const { sql } = Prisma;

const RECENT_MS = 24 * 3_600_000;
const MAX_IN_INBOX = 5;
/** Counting further would make a briefing slower the longer its room has lived. */
const MOST_COUNTED = 100;
/** No index finds a mention, so only this many of the latest messages are looked through. */
const MENTIONS_LOOK_BACK = 200;
const OPENING_CHARACTERS = 1000;

/** The newest of what was sent to `handle` or named it today, of the open concerns and of the open actions. */
export async function readMessages(
  context: InboxContext,
  room: Room,
  handle: string | undefined,
  limit: number,
): Promise<Listed[]> {
  const inRoom = sql`messages WHERE room_id = ${room.id} AND ${isUnexpired()}`;
  const isToday = sql`created_at >= ${new Date(Date.now() - RECENT_MS)}`;
  const rows = await context.db.query<Row>(sql`
    SELECT list, total::int, id, sender, status, left(content, ${OPENING_CHARACTERS}) AS content
    FROM (
      (SELECT 'inbox' AS list, count(*) OVER () AS total, seq, id, sender, status, content
       FROM (
         SELECT * FROM ${inRoom} AND recipient = ${handle} AND type <> 'coordination_tick'
         ORDER BY seq DESC LIMIT ${literal(MOST_COUNTED)}
       ) AS sent
       WHERE ${isToday} ORDER BY seq DESC LIMIT ${literal(MAX_IN_INBOX)})
      UNION ALL
      SELECT 'mention', 0, seq, id, sender, status, content
      FROM (SELECT * FROM ${inRoom} ORDER BY seq DESC LIMIT ${literal(MENTIONS_LOOK_BACK)}) AS latest
      WHERE strpos(content, '@') > 0 AND NOT starts_with(type, 'coordination_') AND ${isToday}
        AND sender <> ${handle} AND recipient IS DISTINCT FROM ${handle}
      UNION ALL
      SELECT kind, total, seq, id, sender, status, content
      FROM (
        SELECT *, count(*) OVER (PARTITION BY kind) AS total,
               row_number() OVER (PARTITION BY kind ORDER BY seq DESC) AS place
        FROM ${inRoom} AND status IN ('open', 'in_progress')
      ) AS ledger
      WHERE place <= ${limit}
    ) AS listed
    ORDER BY seq DESC`);
  return [...inboxOf(rows, handle ?? ""), ...rows.filter(isOnLedger)];
}

function inboxOf(rows: readonly Row[], handle: string): Listed[] {
  const sent = rows.filter(({ list }) => list === "inbox");
  const naming = rows.filter(
    ({ list, content }) => list === "mention" && mentions(content, handle),
  );
  const counted = sent[0]?.total ?? 0;
  const count = { total: counted + naming.length, isAtLeast: counted === MOST_COUNTED };
  return rows
    .filter((row) => sent.includes(row) || naming.includes(row))
    .slice(0, MAX_IN_INBOX)
    .map((row) => ({ ...row, list: "inbox", ...count }));
}

function isOnLedger(row: Row): row is Listed {
  return row.list === "concern" || row.list === "action";
}

/** With a parameter for a limit, the statement would be planned anew every time. */
function literal(count: number): Prisma.Sql {
  return Prisma.raw(String(count));
}
