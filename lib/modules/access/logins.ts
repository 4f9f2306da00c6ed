import { makeToken } from "@/lib/platform/crypto/make-token";
import { hashSecret } from "@/lib/platform/crypto/secrets";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { Caller } from "@/lib/platform/operations/caller";
import type { Grant } from "@/lib/platform/operations/grant";
import { limitTries } from "./limits";
import type { LoginView } from "./operations";
import type { AccessContext } from "./service";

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
export async function signIn(
  context: AccessContext,
  token: string,
  caller: Caller,
): Promise<LoginView> {
  if (!context.access.needsTokens) return toLoginView(undefined);

  const grant = await limitTries(context, TRIES, caller, () => context.access.grantFor(token));
  // A login's own cookie would pass for a token, and so could renew itself for ever.
  const row =
    grant && (await context.db.prisma.token.findUnique({ where: { hash: hashSecret(token) } }));
  if (!row) {
    throw new HallError(
      "unauthorized",
      "That is not one of this Hall's tokens, or it has been revoked. Check that you copied all of it.",
      { code: "bad_token" },
    );
  }

  await forgetLogin(context, caller);
  const cookie = makeToken();
  const expiresAt = new Date(Date.now() + LOGIN_LIFE_S * 1000);
  await context.db.prisma.login.create({
    data: { hash: hashSecret(cookie), tokenId: row.id, expiresAt },
  });
  caller.setLoginCookie?.(cookie);
  return toLoginView(grant);
}

export async function signOut(context: AccessContext, caller: Caller): Promise<void> {
  await forgetLogin(context, caller);
  caller.setLoginCookie?.(undefined);
}

async function forgetLogin(context: AccessContext, { loginCookie }: Caller): Promise<void> {
  if (loginCookie === undefined) return;
  const { count } = await context.db.prisma.login.deleteMany({
    where: { hash: hashSecret(loginCookie) },
  });
  if (count > 0) await context.access.announceRevocation();
}
