import { hashSecret, newSecret } from "@/lib/platform/crypto/secrets";
import type { Queries } from "@/lib/platform/db/database";
import type { Seat as SeatRow } from "@/lib/platform/db/generated/client";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { Offer, Proposal } from "../mediator/situation";
import type { DeclaredPreferences } from "../schemas/preferences";

export interface SeatRef {
  readonly sessionId: string;
  readonly handle: string;
}

export function findSeat(db: Queries, seat: SeatRef): Promise<SeatRow | null> {
  return db.seat.findUnique({ where: { sessionId_handle: seat } });
}

/** The key is returned this once. Only its hash is kept. */
export async function insertSeat(
  db: Queries,
  seat: SeatRef,
  preferences?: DeclaredPreferences | null,
): Promise<{ id: string; key: string }> {
  const key = `seat_${newSecret()}`;
  const { id } = await db.seat.create({
    data: {
      ...seat,
      keyHash: hashSecret(key),
      preferences: preferences ? JSON.stringify(preferences) : null,
    },
  });
  return { id, key };
}

export function requireKey(seat: SeatRow, key: string | undefined): void {
  if (holdsKey(seat, key)) return;
  throw new HallError(
    "forbidden",
    `The preferences of ${seat.handle} are private. Send the seat_key from its first join in the X-Seat-Key header.`,
    { code: "seat_key_required" },
  );
}

export function preferencesOf(seat: SeatRow): DeclaredPreferences | null {
  return seat.preferences === null ? null : (JSON.parse(seat.preferences) as DeclaredPreferences);
}

export async function readAllPreferences(
  db: Queries,
  sessionId: string,
): Promise<Map<string, DeclaredPreferences>> {
  const seats = await db.seat.findMany({ where: { sessionId, preferences: { not: null } } });
  return new Map(seats.map((seat) => [seat.handle, preferencesOf(seat) ?? {}]));
}

/** Also outdates a move that the mediator is working out from the old preferences. */
export async function writePreferences(
  db: Queries,
  seat: SeatRow,
  preferences: DeclaredPreferences | null,
): Promise<void> {
  await db.seat.updateMany({
    where: { id: seat.id },
    data: { preferences: preferences && JSON.stringify(preferences), suggestedOffer: null },
  });
  await db.session.updateMany({
    where: { id: seat.sessionId },
    data: { revision: { increment: 1 } },
  });
}

export async function writeSuggestion(
  db: Queries,
  sessionId: string,
  { mayCounter, suggestedOffer }: Proposal,
): Promise<void> {
  if (mayCounter === undefined) return;
  await db.seat.updateMany({
    where: { sessionId, handle: mayCounter },
    data: { suggestedOffer: suggestedOffer ? JSON.stringify(suggestedOffer) : null },
  });
}

/** Means something only while the seat may counter. A wrong key gets nothing, and no error. */
export async function readSuggestion(
  db: Queries,
  ref: SeatRef,
  key: string | undefined,
): Promise<Offer | undefined> {
  const seat = key === undefined ? null : await findSeat(db, ref);
  if (!seat?.suggestedOffer || !holdsKey(seat, key)) return undefined;
  return JSON.parse(seat.suggestedOffer) as Offer;
}

function holdsKey(seat: SeatRow, key: string | undefined): boolean {
  return key !== undefined && hashSecret(key) === seat.keyHash;
}
