import { HallError } from "@/lib/platform/errors/hall-error";

/** A seat that was taken by invite, as seen from one of the sessions at its Table. */
export interface GuestSeat {
  readonly handle: string;
  readonly room: string;
  readonly sessionId: string;
  readonly shortId: string;
}

/** What a caller has proved. A call has one only while the Hall asks for tokens. */
export interface Grant {
  readonly role: "owner" | "member" | "guest" | "stranger";
  readonly tokenId?: string;
  /** A member's, and the only one that it may act as. */
  readonly handle?: string;
  /** The rooms that it reaches, by name in NFC. Absent if that is all of them. */
  readonly rooms?: readonly string[];
  /** What its seat cookies reach besides, newest session first. */
  readonly seats?: readonly GuestSeat[];
  /** Fires when the token is revoked, or its browser signs out. */
  readonly ended?: AbortSignal;
  /** For a stranger: it sent a token, which is not one of this Hall's. */
  readonly isRejected?: boolean;
}

export const STRANGER: Grant = { role: "stranger", rooms: [] };

export function isOwner(grant: Grant | undefined): boolean {
  return grant === undefined || grant.role === "owner";
}

export function mayActAs(grant: Grant | undefined, handle: string): boolean {
  return isOwner(grant) || (grant?.role === "member" && grant.handle === handle);
}

export function reachesRoom(grant: Grant | undefined, room: string | null): boolean {
  return grant?.rooms === undefined || (room !== null && grant.rooms.includes(room.normalize()));
}

/** A condition on a room's `name` for a query. A folder's name may be in either Unicode form. */
export function namesInReach(grant: Grant | undefined): { in: string[] } | undefined {
  return grant?.rooms && { in: grant.rooms.flatMap((room) => [room, room.normalize("NFD")]) };
}

export function requireOwnHandle(grant: Grant | undefined, handle: string): void {
  if (!mayActAs(grant, handle)) throw wrongHandle(grant?.handle, handle);
}

export function wrongHandle(own: string | undefined, named: string): HallError {
  return new HallError("forbidden", `You are ${own} here, and cannot act as ${named}.`, {
    code: "wrong_handle",
    handle: own,
  });
}
