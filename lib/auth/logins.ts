import { hashSecret } from "@/lib/crypto/secrets";
import { HallError } from "@/lib/errors/hall-error";
import type { Caller } from "@/lib/operations/caller";
import type { Hall } from "@/lib/runtime/hall";
import type { Grant } from "./grant";
import { limitTries } from "./limit-tries";
import { makeToken } from "./make-token";
import type { LoginView } from "./operations";

export const LOGIN_LIFE_S = 30 * 86_400;

const TRIES = { secret: "token", wrongTries: 10, windowS: 300 };

export function toLoginView(grant: Grant | undefined): LoginView {
  return {
    needs_token: grant !== undefined,
    role: grant?.role ?? "owner",
    handle: grant?.handle ?? null,
    rooms: grant?.rooms?.slice() ?? null,
    seats: (grant?.seats ?? []).map(({ handle, room, shortId }) => ({
      handle,
      room,
      short_id: shortId,
    })),
  };
}

/** The cookie is a secret of its own, so that signing out can end it and leave the token. */
export async function beginLogin(hall: Hall, token: string, caller: Caller): Promise<LoginView> {
  if (!hall.access.needsTokens) return toLoginView(undefined);

  const grant = await limitTries(hall, TRIES, caller, () => hall.access.grantFor(token));
  // A login's own cookie would pass for a token, and so could renew itself for ever.
  const row =
    grant && (await hall.db.prisma.token.findUnique({ where: { hash: hashSecret(token) } }));
  if (!row) {
    throw new HallError(
      "unauthorized",
      "That is not one of this Hall's tokens, or it has been revoked. Check that you copied all of it.",
      { code: "bad_token" },
    );
  }

  await forgetLogin(hall, caller);
  const cookie = makeToken();
  const expiresAt = new Date(Date.now() + LOGIN_LIFE_S * 1000);
  await hall.db.prisma.login.create({
    data: { hash: hashSecret(cookie), tokenId: row.id, expiresAt },
  });
  caller.setLoginCookie?.(cookie);
  return toLoginView(grant);
}

export async function endLogin(hall: Hall, caller: Caller): Promise<void> {
  await forgetLogin(hall, caller);
  caller.setLoginCookie?.(undefined);
}

async function forgetLogin(hall: Hall, { loginCookie }: Caller): Promise<void> {
  if (loginCookie === undefined) return;
  const { count } = await hall.db.prisma.login.deleteMany({
    where: { hash: hashSecret(loginCookie) },
  });
  if (count > 0) await hall.access.announceRevocation();
}
