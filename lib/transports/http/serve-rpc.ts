import { type Hall, invoke } from "@/lib/host";
import { collectNotices } from "@/lib/modules/inbox";
import { HallError } from "@/lib/platform/errors/hall-error";
import { toHallError } from "@/lib/platform/errors/to-hall-error";
import type { Caller, Door } from "@/lib/platform/operations/caller";
import type { OutputOf } from "@/lib/platform/operations/define";
import { decodeUtf8, parseJson } from "@/lib/platform/operations/parse-input";
import type { OpenToolClient } from "@/lib/transports/tools/tool";
import { readCaller, signalFor } from "./read-caller";
import { readBody } from "./read-input";
import { API_HEADERS, refuse } from "./serve-operation";

export interface RpcRequest {
  readonly body: unknown;
  /** Who the request says that it is from, before any tool's input does. */
  readonly handle?: string;
  readonly openClient: OpenToolClient;
}

const RPC_CODES = { parse: -32700, request: -32600, internal: -32603 } as const;

/** What the JSON-RPC doors share: reading the request, and a way for tools to call the Hall. */
export async function serveRpc(
  hall: Hall,
  request: Request,
  door: Door,
  respond: (rpc: RpcRequest) => Promise<Response>,
): Promise<Response> {
  const requestSignal = signalFor(request, hall.closing);
  try {
    const known = { ...(await readCaller(hall, request, requestSignal, "member")), door };
    const room = new URL(request.url).searchParams.get("room") ?? undefined;
    const body = parseJson(decodeUtf8(await readBody(request)));
    const openClient = toolClient(hall, known, room);
    const response = await respond({ body, handle: known.handle, openClient });
    for (const [name, value] of Object.entries(API_HEADERS)) response.headers.set(name, value);
    return response;
  } catch (error) {
    const refusal = toHallError(error);
    if (refusal.status >= 500 && refusal !== error) hall.logger.error(`/${door} failed.`, error);
    return refuse(withRpcError(refusal));
  } finally {
    requestSignal.release();
  }
}

function toolClient(hall: Hall, known: Caller, room: string | undefined): OpenToolClient {
  return (onNotice) => ({
    handle: known.handle,
    workplace: known.workplace,
    room,
    async call(operation, input, { handle = known.handle, seatKey = known.seatKey }) {
      const caller = { ...known, handle, seatKey };
      let output: OutputOf<typeof operation> | undefined;
      try {
        output = await invoke(hall, operation, input, caller);
        return output;
      } finally {
        const notices = await collectNotices(hall, caller, { operation, input, output });
        for (const notice of notices) onNotice(notice);
      }
    },
  });
}

/** One body that both a JSON-RPC client and a reader of the Hall's errors understand. */
function withRpcError({ kind, message, fields }: HallError): HallError {
  const ofKind = kind === "internal" ? RPC_CODES.internal : RPC_CODES.request;
  const code = fields.code === "invalid_json" ? RPC_CODES.parse : ofKind;
  return new HallError(kind, message, {
    ...fields,
    jsonrpc: "2.0",
    id: null,
    error: { code, message },
  });
}
