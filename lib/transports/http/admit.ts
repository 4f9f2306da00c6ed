import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import { isIP } from "node:net";
import os from "node:os";
import { type Hall, OPERATIONS } from "@/lib/host";
import { restoreHall } from "@/lib/modules/backup/contract";
import { isLoopback } from "@/lib/platform/config/auth-mode";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { Operation } from "@/lib/platform/operations/define";
import { decodePath, matchPath } from "@/lib/platform/operations/path";
import { HEARTBEAT_MS } from "./event-stream";
import { stampAddress } from "./read-caller";
import { checkRequestSize, discardRest } from "./read-input";

type Route = Pick<Operation, "method" | "path" | "streams">;

/** A healthy stream writes at every heartbeat, so one that is quiet this long has stalled. */
const STALL_MS = 3 * HEARTBEAT_MS;

/** Next would refuse another method with no word of why. */
const PROTOCOL_ROUTES: readonly Route[] = [
  { method: "POST", path: "/mcp" },
  { method: "POST", path: "/a2a" },
  { method: "GET", path: "/.well-known/agent-card.json" },
];

const ROUTES: readonly Route[] = [...OPERATIONS, ...PROTOCOL_ROUTES];
const WEBHOOKS = OPERATIONS.filter(({ signedBody }) => signedBody);

/**
 * Runs before Next sees a request, so that it covers pages and files too, and so that every
 * refusal has the Hall's error shape.
 */
export function admit(hall: Hall, request: IncomingMessage, response: ServerResponse): void {
  response.once("finish", () => discardRest(request));
  const [pathname = ""] = (request.url ?? "").split("?", 1);
  // A tunnel may keep its own host name. The signature guards the route, and no page can forge it.
  const isWebhook = WEBHOOKS.some(
    ({ method, path }) => method === request.method && matchPath(path, pathname),
  );
  if (!isWebhook) {
    checkOrigin(request.headers, hall.settings.server.public_url, hall.access.needsTokens);
  }
  stampAddress(request, hall.settings.server.trusted_proxies);
  // The owner's archive is read as it comes, and only after the owner has been recognised.
  const isUpload = request.method === restoreHall.method && pathname === restoreHall.path;
  if (!isUpload) checkRequestSize(Number(request.headers["content-length"] ?? 0), isWebhook);
  decodePath(pathname);
  const isCall =
    pathname.startsWith("/api/") || PROTOCOL_ROUTES.some(({ path }) => matchPath(path, pathname));
  if (!isCall) return;

  const route = findRoute(request.method ?? "GET", pathname, response);
  if (route.streams) request.socket.setTimeout(STALL_MS);
}

function findRoute(method: string, pathname: string, response: ServerResponse): Route {
  // Next would resolve these, and so carry the call to another route than the one checked here.
  if (/\/(\.|%2e){1,2}(\/|$)|\/\/|\\/i.test(pathname)) {
    throw new HallError("invalid", 'The path cannot hold ".", "..", "\\" or an empty segment.');
  }

  const wanted = method === "HEAD" ? "GET" : method;
  const found = ROUTES.find((route) => route.method === wanted && matchPath(route.path, pathname));
  if (found) return found;

  const onPath = ROUTES.filter((route) => matchPath(route.path, pathname));
  if (onPath.length === 0) {
    throw new HallError("not_found", `There is no route ${pathname}. Check its spelling.`, {
      code: "route_not_found",
    });
  }
  const allowed = [...new Set(onPath.map((route) => route.method))].join(", ");
  response.setHeader("allow", allowed);
  throw new HallError("method_not_allowed", `${pathname} takes ${allowed}, not ${method}.`);
}

/**
 * Keeps other sites' pages out of the Hall. `Host` stops DNS rebinding, `Origin`
 * stops scripts and forms, and `Sec-Fetch-Site` stops images and frames, which send no origin.
 */
function checkOrigin(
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
