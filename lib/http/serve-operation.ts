import { collectNotices } from "@/lib/briefing/collect-notices";
import { toHallError } from "@/lib/errors/to-hall-error";
import type { Identity } from "@/lib/operations/caller";
import type { Operation } from "@/lib/operations/define";
import { identityFromHeaders, NOTICES_HEADER } from "@/lib/operations/identity-headers";
import type { Feed } from "@/lib/operations/implement";
import type { Hall } from "@/lib/runtime/hall";
import { invoke } from "@/lib/runtime/invoke";
import { eventStream } from "./event-stream";
import { readAddress } from "./peer-address";
import { readBody } from "./read-body";
import { readInput } from "./read-input";
import { signalFor } from "./request-signal";
import { readSeatCookies, seatCookie } from "./seat-cookies";

export const API_HEADERS = { "cache-control": "no-store", "x-content-type-options": "nosniff" };

/** The REST door: turns a request into a call, and its result or refusal into a response. */
export async function serveOperation(
  hall: Hall,
  operation: Operation,
  request: Request,
): Promise<Response> {
  const { signal, release } = signalFor(request, hall.closing);
  let identity: Identity | undefined;
  let response: Response;
  try {
    identity = identityFromHeaders(request.headers);
    const body = await readBody(request);
    const raw = operation.signedBody && { headers: request.headers, body };
    const input = readInput(operation, request, body);
    const cookies: string[] = [];
    const output = await invoke(hall, operation, input, {
      ...identity,
      signal,
      raw,
      address: readAddress(request.headers),
      seatCookies: readSeatCookies(request.headers),
      setSeatCookie: (table, value) =>
        cookies.push(seatCookie(table, value, hall.settings.server.public_url)),
    });
    if (operation.streams) return eventStream(output as Feed, release);
    response = answer(operation, request, output);
    for (const cookie of cookies) response.headers.append("set-cookie", cookie);
  } catch (error) {
    response = refuse(error);
  }
  release();

  if (identity && request.headers.has(NOTICES_HEADER)) {
    const notices = await collectNotices(hall, identity, operation);
    if (notices.length > 0) {
      response.headers.set(NOTICES_HEADER, encodeURIComponent(JSON.stringify(notices)));
    }
  }
  return response;
}

export function refuse(error: unknown): Response {
  const { body, status } = toHallError(error);
  const response = Response.json(body, { status, headers: API_HEADERS });
  if (body.retry_after_s) response.headers.set("retry-after", String(body.retry_after_s));
  return response;
}

function answer(operation: Operation, request: Request, output: unknown): Response {
  if (output === undefined) return new Response(null, { status: 204, headers: API_HEADERS });

  if (operation.asText && new URL(request.url).searchParams.get("format") === "text") {
    const headers = { ...API_HEADERS, "content-type": "text/plain; charset=utf-8" };
    return new Response(operation.asText(output), { headers });
  }
  return Response.json(output, { status: operation.status, headers: API_HEADERS });
}
