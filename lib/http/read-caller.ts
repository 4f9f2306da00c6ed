import { authenticate } from "@/lib/auth/authenticate";
import { requireAccess } from "@/lib/auth/require-access";
import type { Caller } from "@/lib/operations/caller";
import type { Access } from "@/lib/operations/define";
import { identityFromHeaders } from "@/lib/operations/identity-headers";
import type { Hall } from "@/lib/runtime/hall";
import { readCookies } from "./cookies";
import { readAddress } from "./peer-address";
import type { RequestSignal } from "./request-signal";

/**
 * How every door over HTTP learns who is calling, before it reads the body. `access` is the least
 * that the door serves; `invoke` then checks each call. A revocation releases the request's signal.
 */
export async function readCaller(
  hall: Hall,
  { headers }: Request,
  { signal, release }: RequestSignal,
  access: Access,
): Promise<Caller> {
  const sent = { ...readCookies(headers), address: readAddress(headers), signal };
  if (!hall.access.needsTokens) return { ...identityFromHeaders(headers), ...sent };

  const bearer = /^Bearer +(.*)$/i.exec(headers.get("authorization") ?? "")?.[1];
  const secret = bearer ?? sent.loginCookie;
  const grant = await authenticate(hall, { secret, seatCookies: sent.seatCookies });
  requireAccess(access, grant);
  hall.access.limits.hold(grant, signal);

  const { ended } = grant;
  if (ended && !signal.aborted) {
    ended.addEventListener("abort", release);
    signal.addEventListener("abort", () => ended.removeEventListener("abort", release));
  }
  const identity = identityFromHeaders(headers);
  return { ...identity, ...sent, grant, handle: identity.handle ?? grant.handle };
}
