import type { IncomingHttpHeaders } from "node:http";
import { isIP } from "node:net";
import os from "node:os";
import { isLoopback } from "@/lib/auth/mode";
import { HallError } from "@/lib/errors/hall-error";

/**
 * Keeps other sites' pages out of the Hall. `Host` stops DNS rebinding, `Origin`
 * stops scripts and forms, and `Sec-Fetch-Site` stops images and frames, which send no origin.
 */
export function checkOrigin(
  headers: IncomingHttpHeaders,
  publicUrl: string | undefined,
  needsTokens: boolean,
): void {
  const published = publicUrl ? new URL(publicUrl) : undefined;
  const address = parseHost(headers.host);
  const isOwnName = (name: string): boolean =>
    isLoopback(name) || name === published?.hostname || (needsTokens && namesThisMachine(name));
  if (!address || !isOwnName(address.hostname)) {
    throw new HallError(
      "forbidden",
      `This Hall does not answer to the host "${headers.host ?? ""}". Use the address that it listens on, or set MYCELIUM_PUBLIC_URL.`,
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

/** Rebinding takes a name, so any IP address will do, such as one that a container is mapped to. */
function namesThisMachine(name: string): boolean {
  if (isIP(name.replace(/^\[|\]$/g, "")) !== 0) return true;
  const own = os.hostname().toLowerCase();
  return name === own || name === `${own}.local`;
}

function parseHost(host: string | undefined): URL | undefined {
  const isPlain = host !== undefined && /^[\w.:[\]-]+$/.test(host);
  return isPlain && URL.canParse(`http://${host}`) ? new URL(`http://${host}`) : undefined;
}
