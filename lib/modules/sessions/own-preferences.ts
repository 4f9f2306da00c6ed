import type { Channel } from "@/lib/modules/rooms";
import type { Queries } from "@/lib/platform/db/database";
import type { Seat as SeatRow } from "@/lib/platform/db/generated/client";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { Caller } from "@/lib/platform/operations/caller";
import { requireKnownNames } from "./agenda/spelling";
import { alreadyEnded } from "./machine/ending";
import { isFixed } from "./machine/select";
import type { Session } from "./machine/session";
import type { DeclaredPreferences } from "./schemas/preferences";
import type { SessionsContext } from "./service";
import { withSessions } from "./store/change-session";
import { findLatest } from "./store/find-session";
import { findSeat, preferencesOf, requireKey, writePreferences } from "./store/seat-secrets";

export function checkPreferences(session: Session, preferences: DeclaredPreferences): void {
  if (isFixed(session)) requireKnownNames(session.agenda, preferences);
}

export async function readOwnPreferences(
  context: SessionsContext,
  channel: Channel,
  handle: string,
  caller: Caller,
): Promise<DeclaredPreferences | null> {
  const { seat } = await requireOwnSeat(context.db.prisma, channel, handle, caller);
  return preferencesOf(seat);
}

/** The mediator uses them from its next move on. */
export function replaceOwnPreferences(
  context: SessionsContext,
  channel: Channel,
  { handle, preferences }: { handle: string; preferences: DeclaredPreferences },
  caller: Caller,
): Promise<void> {
  return withSessions(context, channel.room, async (tx) => {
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
