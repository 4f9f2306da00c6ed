import { type Hall, invoke, type LogCall, startCallLine } from "@/lib/host";
import type { Download } from "@/lib/modules/backup/contract";
import { collectNotices } from "@/lib/modules/inbox";
import { toHallError } from "@/lib/platform/errors/to-hall-error";
import type { Caller } from "@/lib/platform/operations/caller";
import { ARCHIVE_TYPE, type Operation } from "@/lib/platform/operations/define";
import { NOTICES_HEADER } from "@/lib/platform/operations/identity-headers";
import type { Feed } from "@/lib/platform/operations/implement";
import { eventStream } from "./event-stream";
import { cookieSetters, readCaller, signalFor } from "./read-caller";
import { encodeInTurns, isLong } from "./long-json";
import { readBody, readInput } from "./read-input";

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
  let output: unknown;
  let response: Response;
  // `invoke` logs every call that gets as far as it.
  let logRefusal: LogCall | undefined = startCallLine(hall.logger, operation, {}, { door: "rest" });
  try {
    caller = await readCaller(hall, request, requestSignal, operation.access);
    // Anyone on the internet may reach a signed route, so there a header speaks for no agent.
    if (operation.signedBody) caller = { ...caller, handle: undefined };

    const upload = operation.archive === "upload" ? uploadOf(request) : undefined;
    const body = upload ? new Uint8Array() : await readBody(request, operation.signedBody);
    const raw = operation.signedBody && { headers: request.headers, body };
    input = readInput(operation, request, body);
    const cookies: string[] = [];
    logRefusal = undefined;
    output = await invoke(hall, operation, input, {
      ...caller,
      ...cookieSetters(request.headers, hall.settings.server.public_url, cookies),
      raw,
      upload,
    });
    if (operation.streams) return eventStream(output as Feed, release);
    response = await answer(operation, request, output);
    for (const cookie of cookies) response.headers.append("set-cookie", cookie);
  } catch (error) {
    response = refuse(error);
    logRefusal?.({ status: response.status, code: toHallError(error).body.code });
  }
  release();

  const hasNotices = response.status !== 429 && !operation.archive;
  if (caller && hasNotices && request.headers.has(NOTICES_HEADER)) {
    const notices = await collectNotices(hall, caller, { operation, input, output });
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

async function answer(operation: Operation, request: Request, output: unknown): Promise<Response> {
  if (output === undefined) return new Response(null, { status: 204, headers: API_HEADERS });
  if (operation.archive === "download") return archiveResponse(output as Download, API_HEADERS);

  if (operation.asText && new URL(request.url).searchParams.get("format") === "text") {
    const headers = { ...API_HEADERS, "content-type": "text/plain; charset=utf-8" };
    return new Response(operation.asText(output), { headers });
  }
  // With its length stated, a client has the whole answer after one packet.
  const body = isLong(output) ? await encodeInTurns(output) : JSON.stringify(output);
  const headers = {
    ...API_HEADERS,
    "content-type": "application/json",
    "content-length": String(Buffer.byteLength(body)),
  };
  return new Response(body, { status: operation.status, headers });
}

/** Leaving it unread to its end keeps the connection, which still has to carry the refusal. */
function uploadOf({ body }: Request): AsyncIterable<Uint8Array> | undefined {
  return body?.values({ preventCancel: true });
}

function archiveResponse({ bytes, body }: Download, headers: Record<string, string>): Response {
  return new Response(body, {
    headers: { ...headers, "content-type": ARCHIVE_TYPE, "content-length": String(bytes) },
  });
}
