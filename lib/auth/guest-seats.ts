import { hashSecret } from "@/lib/crypto/secrets";
import type { Queries } from "@/lib/db/database";
import type { GuestSeat } from "./grant";

/** Every session at the Tables where these cookies hold a seat, newest first. */
export async function findGuestSeats(
  db: Queries,
  cookies: readonly string[] = [],
): Promise<GuestSeat[]> {
  if (cookies.length === 0) return [];
  return db.$queryRaw<GuestSeat[]>`
    SELECT held.handle, rooms.name AS room, sessions.id::text AS "sessionId", short_id AS "shortId"
    FROM (
      SELECT DISTINCT handle, room_id, coalesce(table_id, sessions.id) AS table_id
      FROM seats JOIN sessions ON sessions.id = seats.session_id
      WHERE cookie_hash = ANY(string_to_array(${cookies.map(hashSecret).join()}, ','))
    ) AS held
    JOIN rooms ON rooms.id = held.room_id
    JOIN sessions ON sessions.room_id = held.room_id
      AND coalesce(sessions.table_id, sessions.id) = held.table_id
    ORDER BY sessions.created_at DESC, sessions.id DESC`;
}
