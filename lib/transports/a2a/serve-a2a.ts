import { A2A_VERSION_HEADER, type Message } from "@a2a-js/sdk";
import { isLegacyJsonRpcMethod } from "@a2a-js/sdk/compat/v0_3";
import { LegacyJsonRpcTransportHandler } from "@a2a-js/sdk/compat/v0_3/server";
import { A2A_ERROR_CODE, toJsonRpcError } from "@a2a-js/sdk/errors";
import {
  type A2ARequestHandler,
  JsonRpcTransportHandler,
  ServerCallContext,
  validateVersion,
} from "@a2a-js/sdk/server";
import * as z from "zod";
import type { Hall } from "@/lib/host";
import { publicUrl } from "@/lib/platform/config/public-url";
import { parseInput } from "@/lib/platform/operations/parse-input";
import { API_HEADERS } from "@/lib/transports/http/serve-operation";
import { serveRpc } from "@/lib/transports/http/serve-rpc";
import { agentCard, BINDING, type CardFacts, cardFor } from "./agent-card";
import { answerMessage } from "./answer-message";
import { requestHandler } from "./request-handler";

interface RpcError {
  readonly code: number;
  readonly message: string;
}

interface RpcResponse {
  readonly jsonrpc: string;
  readonly id: unknown;
  readonly error?: RpcError;
}

const requestSchema = z.looseObject(
  { jsonrpc: z.literal("2.0"), method: z.string(), id: z.union([z.string(), z.int()]).nullish() },
  { error: "must be one JSON-RPC request" },
);

export async function serveAgentCard(hall: Hall, request: Request): Promise<Response> {
  const card = cardFor(await readCardFacts(hall), request.headers.get(A2A_VERSION_HEADER));
  return Response.json(card, { headers: API_HEADERS });
}

/** A2A's JSON-RPC binding, in versions 1.0 and 0.3. It keeps nothing between requests. */
export function serveA2a(hall: Hall, request: Request): Promise<Response> {
  return serveRpc(hall, request, "a2a", async ({ body, openClient }) => {
    const faults: unknown[] = [];
    const answer = (message: Message): Promise<Message> =>
      answerMessage(message, openClient).catch((fault) => {
        faults.push(fault);
        throw fault;
      });
    const handler = requestHandler(agentCard(await readCardFacts(hall)), answer);

    const response = await dispatch(
      handler,
      parseInput(requestSchema, body),
      request.headers.get(A2A_VERSION_HEADER),
    );
    // The SDK catches whatever is thrown, and a fault of ours must not pass for the caller's.
    if (faults.length > 0) throw faults[0];
    const error = response.error && blameParams(response.error);
    return Response.json({ ...response, error });
  });
}

/** The versions share no method's name, so the method says which one is spoken. */
async function dispatch(
  handler: A2ARequestHandler,
  body: z.output<typeof requestSchema>,
  version: string | null,
): Promise<RpcResponse> {
  try {
    if (version) validateVersion(version, await handler.getAgentCard(), BINDING);
  } catch (error) {
    return { jsonrpc: "2.0", id: body.id ?? null, error: toJsonRpcError(error) };
  }
  const transport = isLegacyJsonRpcMethod(body.method)
    ? new LegacyJsonRpcTransportHandler(handler)
    : new JsonRpcTransportHandler(handler);
  // It would answer with a stream only if the handler gave it one.
  return (await transport.handle(body, new ServerCallContext())) as RpcResponse;
}

/** The SDK reads params without checking their shape, and reports what that throws as internal. */
function blameParams(error: RpcError): RpcError {
  if (error.code !== A2A_ERROR_CODE.INTERNAL_ERROR) return error;
  return {
    code: A2A_ERROR_CODE.INVALID_PARAMS,
    message: `params do not have the shape that A2A gives this method: ${error.message}`,
  };
}

async function readCardFacts(hall: Hall): Promise<CardFacts> {
  return { publicUrl: await publicUrl(hall), needsToken: hall.access.needsTokens };
}
