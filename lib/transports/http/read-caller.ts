import type { IncomingMessage } from "node:http";
import proxyAddress from "proxy-addr";
import type { Hall } from "@/lib/host";
import { authenticate, LOGIN_LIFE_S, requireAccess } from "@/lib/modules/access";
import { listProxies } from "@/lib/platform/config/settings";
import type { Caller } from "@/lib/platform/operations/caller";
import type { Access } from "@/lib/platform/operations/define";
import { identityFromHeaders } from "@/lib/platform/operations/identity-headers";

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

const LOGIN = "mycelium_login";
const SEAT_PREFIX = "mycelium_seat_";
const SEAT_LIFE_S = 90 * 86_400;

/** A browser has a seat cookie for each Table at which its person sits. */
function readCookies(headers: Headers): Pick<Caller, "seatCookies" | "loginCookie"> {
  const header = headers.get("cookie");
  if (header === null) return {};
  const valuesOf = (start: string): string[] =>
    header
      .split(";")
      .map((cookie) => cookie.trim())
      .filter((cookie) => cookie.startsWith(start))
      .map((cookie) => cookie.slice(cookie.indexOf("=") + 1));
  return { seatCookies: valuesOf(SEAT_PREFIX), loginCookie: valuesOf(`${LOGIN}=`)[0] };
}

/** Setters for a handler, which add to `cookies` what the answer is to carry. */
export function cookieSetters(
  headers: Headers,
  publicUrl: string | undefined,
  cookies: string[],
): Pick<Caller, "setSeatCookie" | "setLoginCookie"> {
  // Out of reach of a page's scripts, and never sent with a request that another site makes.
  const set = (name: string, value: string, lifeS: number): void => {
    // A browser would drop a Secure cookie that came over plain HTTP, as on a LAN address.
    const secure = (headers.get("origin") ?? publicUrl)?.startsWith("https:") ? "; Secure" : "";
    cookies.push(`${name}=${value}; Path=/; Max-Age=${lifeS}; HttpOnly; SameSite=Strict${secure}`);
  };
  return {
    setSeatCookie: (table, value) => set(SEAT_PREFIX + table, value, SEAT_LIFE_S),
    setLoginCookie: (value) => set(LOGIN, value ?? "", value ? LOGIN_LIFE_S : 0),
  };
}

/** Carries the address through Next, whose requests have no socket. A client's own is replaced. */
const PEER_HEADER = "x-mycelium-peer";

/** `X-Forwarded-For` is believed only as far back as it was written by trusted proxies. */
export function stampAddress(request: IncomingMessage, trustedProxies: string | undefined): void {
  request.headers[PEER_HEADER] = trustedProxies
    ? proxyAddress(request, listProxies(trustedProxies))
    : (request.socket.remoteAddress ?? "");
}

function readAddress(headers: Headers): string | undefined {
  return headers.get(PEER_HEADER) || undefined;
}

export interface RequestSignal {
  readonly signal: AbortSignal;
  /** Fires the signal and lets go of it. Call it when the answer is complete. */
  readonly release: () => void;
}

/**
 * Fires when the caller leaves or the Hall closes. `AbortSignal.any` would do, but on Node 20
 * it leaks a little on the long-lived signal for every request.
 */
export function signalFor(request: Request, closing: AbortSignal): RequestSignal {
  const controller = new AbortController();
  const release = (): void => {
    closing.removeEventListener("abort", release);
    request.signal.removeEventListener("abort", release);
    controller.abort("ended");
  };
  closing.addEventListener("abort", release);
  request.signal.addEventListener("abort", release);
  if (closing.aborted || request.signal.aborted) release();
  return { signal: controller.signal, release };
}
