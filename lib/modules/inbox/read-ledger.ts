import { isUnexpired } from "@/lib/modules/messages";

import type { Room } from "@/lib/modules/rooms";
import type { Context } from "@/lib/platform/context";
import { type Message, Prisma } from "@/lib/platform/db/generated/client";

/** The opening of an unresolved action or concern, with the number of its kind. */
export type Listed = Pick<
  Message,
  "id" | "kind" | "sender" | "recipient" | "status" | "content"
> & {
  readonly total: number;
};

/** The newest `limit` of each kind. */
export function readLedger(
  { db }: Context,
  room: Room,
  limit: number,
  characters: number,
): Promise<Listed[]> {
  return db.query<Listed>(Prisma.sql`
    SELECT id, kind, sender, recipient, status, left(content, ${characters}::int) AS content, total
    FROM (
      SELECT *, count(*) OVER (PARTITION BY kind)::int AS total,
        row_number() OVER (PARTITION BY kind ORDER BY seq DESC) AS place
      FROM messages
      WHERE room_id = ${room.id} AND status IN ('open', 'in_progress') AND ${isUnexpired()}
    ) AS ledger
    WHERE place <= ${limit} ORDER BY seq DESC`);
}
