import { type Message, Prisma } from "@/lib/db/generated/client";
import { isUnexpired } from "@/lib/messages/expiry";
import type { Room } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";

/** The opening of a message, with the number in its list. */
export interface Listed extends Pick<Message, "id" | "sender" | "status" | "content"> {
  readonly list: "inbox" | "concern" | "action";
  readonly total: number;
}

const { sql } = Prisma;

const RECENT_MS = 24 * 3_600_000;
const MAX_IN_INBOX = 5;
const OPENING_CHARACTERS = 1000;

/** The newest of what was sent to `handle` today, of the open concerns and of the open actions. */
export async function readMessages(
  hall: Hall,
  room: Room,
  handle: string | undefined,
  limit: number,
): Promise<Listed[]> {
  const inRoom = sql`messages WHERE room_id = ${room.id} AND ${isUnexpired()}`;
  const inbox = sql`${inRoom} AND recipient = ${handle ?? null}
    AND type <> 'coordination_tick' AND created_at >= ${new Date(Date.now() - RECENT_MS)}`;
  return hall.db.query<Listed>(sql`
    SELECT list, total::int, id, sender, status, left(content, ${OPENING_CHARACTERS}) AS content
    FROM (
      (SELECT 'inbox' AS list, (SELECT count(*) FROM ${inbox}) AS total, seq, id, sender, status, content
       FROM ${inbox} ORDER BY seq DESC LIMIT ${Prisma.raw(String(MAX_IN_INBOX))})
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
}
