import { HallError } from "@/lib/errors/hall-error";
import type { Access } from "@/lib/operations/define";
import type { Grant } from "./grant";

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
