import { hashSecret } from "@/lib/platform/crypto/secrets";
import type { Queries } from "@/lib/platform/db/database";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { Access } from "@/lib/platform/operations/define";
import { type Grant, type GuestSeat, STRANGER } from "@/lib/platform/operations/grant";
import type { AccessContext } from "./service";

export interface Proofs {
  /** A token, or the value of a login's cookie. */
  readonly secret?: string;
  readonly seatCookies?: readonly string[];
}

/** Refuses nobody: what a stranger may do is for `authorise` to say. */
export async function authenticate(
  context: AccessContext,
  { secret, seatCookies }: Proofs,
): Promise<Grant> {
  const byToken = secret === undefined ? undefined : await context.access.grantFor(secret);
  if (byToken?.role === "owner") return byToken;

  const seats = await findGuestSeats(context.db.prisma, seatCookies);
  if (seats.length > 0) return { ...(byToken ?? { role: "guest", rooms: [] }), seats };
  return byToken ?? { ...STRANGER, isRejected: secret !== undefined };
}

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

const NEEDED: Record<Access, number> = { open: 0, guest: 1, member: 2, owner: 3 };
const HELD: Record<Grant["role"], number> = { stranger: 0, guest: 1, member: 2, owner: 3 };

/** The part of the check that needs no input, so a door can make it before it reads a body. */
export function requireAccess(access: Access, grant: Grant | undefined): void {
  if (grant === undefined || access === "open") return;
  if (grant.ended?.aborted || grant.isRejected) {
    throw new HallError(
      "unauthorized",
      "This token is not one of the Hall's, or has been revoked. Ask the owner for a new one.",
      { code: "bad_token" },
    );
  }
  if (HELD[grant.role] >= NEEDED[access]) return;

  if (grant.role === "stranger") {
    throw new HallError(
      "unauthorized",
      'This Hall needs a token, sent as "Authorization: Bearer TOKEN". Ask the owner for one.',
      { code: "token_required" },
    );
  }
  if (grant.role === "guest") throw beyondTheTable();
  throw new HallError("forbidden", "Only the Hall's owner can do this. Ask them to.", {
    code: "owner_only",
  });
}

export function beyondTheTable(): HallError {
  return new HallError(
    "forbidden",
    "An invite reaches one seat at one Table. Ask the owner for a token to do more.",
    { code: "guest_only" },
  );
}
