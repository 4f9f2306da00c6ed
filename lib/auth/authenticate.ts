import type { Hall } from "@/lib/runtime/hall";
import { type Grant, STRANGER } from "./grant";
import { findGuestSeats } from "./guest-seats";

export interface Proofs {
  /** A token, or the value of a login's cookie. */
  readonly secret?: string;
  readonly seatCookies?: readonly string[];
}

/** Refuses nobody: what a stranger may do is for `authorise` to say. */
export async function authenticate(hall: Hall, { secret, seatCookies }: Proofs): Promise<Grant> {
  const byToken = secret === undefined ? undefined : await hall.access.grantFor(secret);
  if (byToken?.role === "owner") return byToken;

  const seats = await findGuestSeats(hall.db.prisma, seatCookies);
  if (seats.length > 0) return { ...(byToken ?? { role: "guest", rooms: [] }), seats };
  return byToken ?? { ...STRANGER, isRejected: secret !== undefined };
}
