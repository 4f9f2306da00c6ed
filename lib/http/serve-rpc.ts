import { collectNotices } from "@/lib/briefing/collect-notices";
import { HallError } from "@/lib/errors/hall-error";
import { toHallError } from "@/lib/errors/to-hall-error";
import type { Caller, Door } from "@/lib/operations/caller";
import { decodeUtf8, parseJson } from "@/lib/operations/parse-json";
import type { Hall } from "@/lib/runtime/hall";
import { invoke } from "@/lib/runtime/invoke";
import type { OpenDoor } from "@/lib/tools/tool";
import { readBody } from "./read-body";
import { readCaller } from "./read-caller";
import { signalFor } from "./request-signal";
import { API_HEADERS, refuse } from "./serve-operation";

export interface RpcRequest {
  readonly body: unknown;
  /** Who the request says that it is from, before any tool's input does. */
  readonly handle?: string;
  readonly openDoor: OpenDoor;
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
    const openDoor = toolDoor(hall, known, room);
    const response = await respond({ body, handle: known.handle, openDoor });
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

function toolDoor(hall: Hall, known: Caller, room: string | undefined): OpenDoor {
  return (onNotice) => ({
    handle: known.handle,
    workplace: known.workplace,
    room,
    async call(operation, input, { handle = known.handle, seatKey = known.seatKey }) {
      const caller = { ...known, handle, seatKey };
      const output = await invoke(hall, operation, input, caller);
      for (const notice of await collectNotices(hall, caller, operation, input)) onNotice(notice);
      return output;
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
