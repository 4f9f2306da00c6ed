import type { Download } from "@/lib/backup/operations";
import { collectNotices } from "@/lib/briefing/collect-notices";
import { toHallError } from "@/lib/errors/to-hall-error";
import type { Caller } from "@/lib/operations/caller";
import type { Operation } from "@/lib/operations/define";
import { NOTICES_HEADER } from "@/lib/operations/identity-headers";
import type { Feed } from "@/lib/operations/implement";
import type { Hall } from "@/lib/runtime/hall";
import { invoke } from "@/lib/runtime/invoke";
import { type LogCall, startCallLine } from "@/lib/runtime/log-call";
import { archiveResponse, uploadOf } from "./archive";
import { cookieSetters } from "./cookies";
import { eventStream } from "./event-stream";
import { readBody } from "./read-body";
import { readCaller } from "./read-caller";
import { readInput } from "./read-input";
import { signalFor } from "./request-signal";

export const API_HEADERS = { "cache-control": "no-store", "x-content-type-options": "nosniff" };

/** The REST door: turns a request into a call, and its result or refusal into a response. */
export async function serveOperation(
  hall: Hall,
  operation: Operation,
  request: Request,
): Promise<Response> {
  const requestSignal = signalFor(request, hall.closing);
  const { release } = requestSignal;
  let caller: Caller | undefined;
  let input: unknown;
  let response: Response;
  // `invoke` logs every call that gets as far as it.
  let logRefusal: LogCall | undefined = startCallLine(hall.logger, operation, {}, { door: "rest" });
  try {
    caller = await readCaller(hall, request, requestSignal, operation.access);
    const upload = operation.archive === "upload" ? uploadOf(request) : undefined;
    const body = upload ? new Uint8Array() : await readBody(request);
    const raw = operation.signedBody && { headers: request.headers, body };
    input = readInput(operation, request, body);
    const cookies: string[] = [];
    logRefusal = undefined;
    const output = await invoke(hall, operation, input, {
      ...caller,
      ...cookieSetters(request.headers, hall.settings.server.public_url, cookies),
      raw,
      upload,
    });
    if (operation.streams) return eventStream(output as Feed, release);
    response = answer(operation, request, output);
    for (const cookie of cookies) response.headers.append("set-cookie", cookie);
  } catch (error) {
    response = refuse(error);
    logRefusal?.({ status: response.status, code: toHallError(error).body.code });
  }
  release();

  const hasNotices = response.status !== 429 && !operation.archive;
  if (caller && hasNotices && request.headers.has(NOTICES_HEADER)) {
    const notices = await collectNotices(hall, caller, operation, input);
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
  if (status === 401) response.headers.set("www-authenticate", 'Bearer realm="Mycelium Hall"');
  return response;
}

function answer(operation: Operation, request: Request, output: unknown): Response {
  if (output === undefined) return new Response(null, { status: 204, headers: API_HEADERS });
  if (operation.archive === "download") return archiveResponse(output as Download, API_HEADERS);

  if (operation.asText && new URL(request.url).searchParams.get("format") === "text") {
    const headers = { ...API_HEADERS, "content-type": "text/plain; charset=utf-8" };
    return new Response(operation.asText(output), { headers });
  }
  // With its length stated, a client has the whole answer after one packet.
  const body = JSON.stringify(output);
  const headers = {
    ...API_HEADERS,
    "content-type": "application/json",
    "content-length": String(Buffer.byteLength(body)),
  };
  return new Response(body, { status: operation.status, headers });
}
