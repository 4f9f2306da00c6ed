import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import {
  CallToolRequestSchema,
  ErrorCode,
  InitializeRequestSchema,
  isJSONRPCRequest,
  ListToolsRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import type { Hall } from "@/lib/host";
import { serveRpc } from "@/lib/transports/http/serve-rpc";
import { createMcpServer } from "./create-server";

const REQUESTS = [InitializeRequestSchema, ListToolsRequestSchema, CallToolRequestSchema];

/** MCP over streamable HTTP. Each request has a server of its own, so a restart breaks no client. */
export function serveMcp(hall: Hall, request: Request): Promise<Response> {
  return serveRpc(hall, request, "mcp", async ({ body, handle, openClient }) => {
    const refusal = refuseBadParams(body);
    if (refusal) return refusal;

    const aboutCaller = handle
      ? `You are ${handle}.`
      : "Pick a short name for yourself and pass it as `handle` on every call.";
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
    await createMcpServer(() => openClient, aboutCaller).connect(transport);
    const response = await transport.handleRequest(request, { parsedBody: body });
    return response.ok ? response : withDetail(response);
  });
}

/** The SDK would report them as an internal error. */
function refuseBadParams(body: unknown): Response | undefined {
  if (!isJSONRPCRequest(body)) return undefined;
  const schema = REQUESTS.find(({ shape }) => shape.method.value === body.method);
  const problem = schema?.safeParse(body).error;
  if (!problem) return undefined;
  const error = { code: ErrorCode.InvalidParams, message: z.prettifyError(problem) };
  return Response.json({ jsonrpc: "2.0", id: body.id, error });
}

/** The transport's refusals keep the status that MCP gives them, and gain the Hall's two fields. */
async function withDetail(response: Response): Promise<Response> {
  const body = (await response.json()) as { error: { message: string } };
  return Response.json({ ...body, detail: body.error.message, code: "invalid" }, response);
}
