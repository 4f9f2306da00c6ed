export const LOGIN_PATH = "/login";

export function loginHref(returnTo: string): string {
  return returnTo === "/" ? LOGIN_PATH : `${LOGIN_PATH}?next=${encodeURIComponent(returnTo)}`;
}

/** Where to go after signing in. Anybody can write the link, so it never leads to another site. */
export function returnAddress(loginUrl: string): string {
  const { origin, searchParams } = new URL(loginUrl);
  try {
    const next = new URL(searchParams.get("next") ?? "/", origin);
    if (next.href.startsWith(`${origin}/`) && next.pathname !== LOGIN_PATH) return next.href;
  } catch {
    // Not an address at all.
  }
  return `${origin}/`;
}
