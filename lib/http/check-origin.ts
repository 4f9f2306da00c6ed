import type { IncomingHttpHeaders } from "node:http";
import { HallError } from "@/lib/errors/hall-error";

export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(hostname);
}

/**
 * Keeps other sites' pages out of a Hall that has no login. `Host` stops DNS rebinding, `Origin`
 * stops scripts and forms, and `Sec-Fetch-Site` stops images and frames, which send no origin.
 */
export function checkOrigin(headers: IncomingHttpHeaders, publicUrl: string | undefined): void {
  const published = publicUrl ? new URL(publicUrl) : undefined;
  const address = parseHost(headers.host);
  if (!address || !(isLoopback(address.hostname) || address.hostname === published?.hostname)) {
    throw new HallError(
      "forbidden",
      `This Hall does not answer to the host "${headers.host ?? ""}". Use its loopback address, or set MYCELIUM_PUBLIC_URL.`,
      { code: "bad_host" },
    );
  }

  const { origin } = headers;
  const isOwnOrigin = origin === undefined || [address.origin, published?.origin].includes(origin);
  const isFromAnotherSite = ["cross-site", "same-site"].includes(headers["sec-fetch-site"] ?? "");
  const isFollowedLink = headers["sec-fetch-dest"] === "document";
  if (!isOwnOrigin || (isFromAnotherSite && !isFollowedLink)) {
    throw new HallError(
      "forbidden",
      `A page at ${origin ?? "another site"} may not call this Hall. Open the Hall's own address.`,
      { code: "bad_origin" },
    );
  }
}

function parseHost(host: string | undefined): URL | undefined {
  const isPlain = host !== undefined && /^[\w.:[\]-]+$/.test(host);
  return isPlain && URL.canParse(`http://${host}`) ? new URL(`http://${host}`) : undefined;
}
