import type { IncomingMessage, ServerResponse } from "node:http";
import { restoreHall } from "@/lib/backup/operations";
import { HallError } from "@/lib/errors/hall-error";
import type { Operation } from "@/lib/operations/define";
import { decodePath, matchPath } from "@/lib/operations/path";
import type { Hall } from "@/lib/runtime/hall";
import { OPERATIONS } from "@/lib/runtime/handlers";
import { checkOrigin } from "./check-origin";
import { HEARTBEAT_MS } from "./event-stream";
import { stampAddress } from "./peer-address";
import { checkRequestSize, discardRest } from "./read-body";

type Route = Pick<Operation, "method" | "path" | "streams">;

/** A healthy stream writes at every heartbeat, so one that is quiet this long has stalled. */
const STALL_MS = 3 * HEARTBEAT_MS;

/** Next would refuse another method with no word of why. */
const DOORS: readonly Route[] = [
  { method: "POST", path: "/mcp" },
  { method: "POST", path: "/a2a" },
  { method: "GET", path: "/.well-known/agent-card.json" },
];

const ROUTES: readonly Route[] = [...OPERATIONS, ...DOORS];

/**
 * Runs before Next sees a request, so that it covers pages and files too, and so that every
 * refusal has the Hall's error shape. Gives the template of a call's route, and nothing for a page.
 */
export function admit(
  hall: Hall,
  request: IncomingMessage,
  response: ServerResponse,
): string | undefined {
  response.once("finish", () => discardRest(request));
  checkOrigin(request.headers, hall.settings.server.public_url, hall.access.needsTokens);
  stampAddress(request, hall.settings.server.trusted_proxies);

  const [pathname = ""] = (request.url ?? "").split("?", 1);
  // The owner's archive is read as it comes, and only after the owner has been recognised.
  const isUpload = request.method === restoreHall.method && pathname === restoreHall.path;
  if (!isUpload) checkRequestSize(Number(request.headers["content-length"] ?? 0));
  decodePath(pathname);
  const isCall =
    pathname.startsWith("/api/") || DOORS.some(({ path }) => matchPath(path, pathname));
  if (!isCall) return undefined;

  const route = findRoute(request.method ?? "GET", pathname, response);
  // Next would send the headers in a packet of their own, just ahead of the first of the body.
  response.flushHeaders = () => {};
  if (route.streams) request.socket.setTimeout(STALL_MS);
  return route.path;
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
