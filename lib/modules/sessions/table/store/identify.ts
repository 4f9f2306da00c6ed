import { hashSecret } from "@/lib/platform/crypto/secrets";
import type { Queries } from "@/lib/platform/db/database";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { Caller, Door } from "@/lib/platform/operations/caller";
import type { Session } from "../../machine/session";
import type { StoredSession } from "../../store/stored-session";
import { isHosted } from "../machine/select";

/** A page's own calls and plain HTTP. A tool in that page sends the cookie too, and is not the person. */
const PERSONS_DOORS: readonly Door[] = ["ui", "rest"];

export interface Actor {
  readonly handle: string;
  /** Whether the caller has shown this seat's cookie or key. */
  readonly isProven: boolean;
  /** Absent when the person acts in the page. */
  readonly agentDoor?: Door;
}

/** The seats of this session whose cookie, and whose key, the caller has sent. */
export async function findHeldSeats(
  db: Queries,
  { id }: StoredSession,
  { seatCookies = [], seatKey }: Caller,
): Promise<{ byCookie?: string; byKey?: string }> {
  if (seatCookies.length === 0 && seatKey === undefined) return {};
  const seats = await db.seat.findMany({ where: { sessionId: id } });
  const cookies = seatCookies.map(hashSecret);
  return {
    byCookie: seats.find(({ cookieHash }) => cookieHash && cookies.includes(cookieHash))?.handle,
    byKey: seats.find(({ keyHash }) => seatKey !== undefined && keyHash === hashSecret(seatKey))
      ?.handle,
  };
}

/** The seat that a call acts for. A caller who holds one seat cannot act for another. */
export async function identify(
  db: Queries,
  stored: StoredSession,
  named: string | null | undefined,
  caller: Caller,
): Promise<Actor> {
  const { byCookie, byKey } = await findHeldSeats(db, stored, caller);
  const held = byKey ?? byCookie;
  const handle = named ?? held ?? caller.handle;
  if (handle === undefined) {
    throw new HallError(
      "forbidden",
      "This is for a seat. Send its cookie or key, or name it in handle.",
      {
        code: "seat_required",
      },
    );
  }

  const isProven = handle === byKey || handle === byCookie;
  const isTabsOwnSeat = caller.door === "webmcp" && kindOf(stored.session, handle) === "webmcp";
  if (held !== undefined && !isProven && !isTabsOwnSeat) {
    throw new HallError(
      "forbidden",
      `You hold the seat of ${held}, and cannot act for ${handle}.`,
      {
        code: "not_your_seat",
      },
    );
  }
  const isInPage = handle === byCookie && caller.door === "ui";
  return { handle, isProven, agentDoor: isInPage ? undefined : caller.door };
}

export function requireProof({ handle, isProven }: Actor): void {
  if (isProven) return;
  throw new HallError(
    "forbidden",
    `The vault of ${handle} is private. Send that seat's cookie, or its seat_key in the X-Seat-Key header.`,
    { code: "seat_key_required" },
  );
}

/** Guards every way of committing or replying. It costs a seat with no person nothing. */
export async function requireOwnPerson(
  db: Queries,
  stored: StoredSession,
  handle: string,
  caller: Caller,
): Promise<void> {
  if (!stored.session.seats.some((seat) => seat.handle === handle && isHosted(seat))) return;
  const { byCookie } = await findHeldSeats(db, stored, caller);
  if (byCookie === handle && PERSONS_DOORS.includes(caller.door)) return;
  throw new HallError(
    "forbidden",
    `${handle} is a person, and only they can commit. Ask them to do it on the Table's page.`,
    { code: "person_only" },
  );
}

function kindOf({ seats }: Session, handle: string): string | undefined {
  return seats.find((seat) => seat.handle === handle)?.kind;
}
