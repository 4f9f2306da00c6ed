import { LOGIN_LIFE_S } from "@/lib/auth/logins";
import type { Caller } from "@/lib/operations/caller";

const LOGIN = "mycelium_login";
const SEAT_PREFIX = "mycelium_seat_";
const SEAT_LIFE_S = 90 * 86_400;

/** A browser has a seat cookie for each Table at which its person sits. */
export function readCookies(headers: Headers): Pick<Caller, "seatCookies" | "loginCookie"> {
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
