import type { Queries } from "@/lib/db/database";
import type { Seat as SeatRow } from "@/lib/db/generated/client";
import { HallError } from "@/lib/errors/hall-error";
import type { Caller } from "@/lib/operations/caller";
import type { Channel } from "@/lib/rooms/channel";
import type { Hall } from "@/lib/runtime/hall";
import { requireKnownNames } from "./agenda/spell-preferences";
import { alreadyEnded } from "./machine/ending";
import { isFixed } from "./machine/select";
import type { Session } from "./machine/session";
import type { DeclaredPreferences } from "./schemas/preferences";
import { withSessions } from "./store/change-session";
import { findLatest } from "./store/find-session";
import { findSeat, preferencesOf, requireKey, writePreferences } from "./store/seat-secrets";

export function checkPreferences(session: Session, preferences: DeclaredPreferences): void {
  if (isFixed(session)) requireKnownNames(session.agenda, preferences);
}

export async function readOwnPreferences(
  hall: Hall,
  channel: Channel,
  handle: string,
  caller: Caller,
): Promise<DeclaredPreferences | null> {
  const { seat } = await requireOwnSeat(hall.db.prisma, channel, handle, caller);
  return preferencesOf(seat);
}

/** The mediator uses them from its next move on. */
export function replaceOwnPreferences(
  hall: Hall,
  channel: Channel,
  { handle, preferences }: { handle: string; preferences: DeclaredPreferences },
  caller: Caller,
): Promise<void> {
  return withSessions(hall, channel.room, async (tx) => {
    const { session, seat } = await requireOwnSeat(tx.db, channel, handle, caller);
    if (session.outcome) throw alreadyEnded();
    checkPreferences(session, preferences);
    await writePreferences(tx.db, seat, preferences);
  });
}

async function requireOwnSeat(
  db: Queries,
  channel: Channel,
  handle: string,
  caller: Caller,
): Promise<{ session: Session; seat: SeatRow }> {
  const stored = await findLatest(db, channel, { seats: { some: { handle } } });
  const seat = stored && (await findSeat(db, { sessionId: stored.id, handle }));
  if (!stored || !seat) {
    throw new HallError("not_found", `${handle} has no seat in ${channel.name}. Join first.`, {
      code: "seat_not_found",
    });
  }
  requireKey(seat, caller.seatKey);
  return { session: stored.session, seat };
}
