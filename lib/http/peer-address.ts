import type { IncomingMessage } from "node:http";
import proxyAddress from "proxy-addr";
import { listProxies } from "@/lib/config/proxies";

/** Carries the address through Next, whose requests have no socket. A client's own is replaced. */
const PEER_HEADER = "x-mycelium-peer";

/** `X-Forwarded-For` is believed only as far back as it was written by trusted proxies. */
export function stampAddress(request: IncomingMessage, trustedProxies: string | undefined): void {
  request.headers[PEER_HEADER] = trustedProxies
    ? proxyAddress(request, listProxies(trustedProxies))
    : (request.socket.remoteAddress ?? "");
}

export function readAddress(headers: Headers): string | undefined {
  return headers.get(PEER_HEADER) || undefined;
}
