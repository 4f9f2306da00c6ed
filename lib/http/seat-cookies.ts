const PREFIX = "mycelium_seat_";
const MAX_AGE_S = 90 * 86_400;

/** A browser has one for each Table at which its person sits. */
export function readSeatCookies(headers: Headers): string[] {
  return (headers.get("cookie") ?? "")
    .split(";")
    .map((cookie) => cookie.trim())
    .filter((cookie) => cookie.startsWith(PREFIX))
    .map((cookie) => cookie.slice(cookie.indexOf("=") + 1));
}

/** Out of reach of a page's scripts, and never sent with a request that another site makes. */
export function seatCookie(table: string, value: string, publicUrl: string | undefined): string {
  const secure = publicUrl?.startsWith("https:") ? "; Secure" : "";
  return `${PREFIX}${table}=${value}; Path=/; Max-Age=${MAX_AGE_S}; HttpOnly; SameSite=Strict${secure}`;
}
