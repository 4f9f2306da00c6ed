import {
  createMcpHandler,
  isLegacyRequest,
  type Server,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import type { Hall } from "@/lib/host";
import { serveRpc } from "@/lib/transports/http/serve-rpc";
import { createMcpServer } from "./create-server";

/** MCP over streamable HTTP. Each request has a server of its own, so a restart breaks no client. */
export function serveMcp(hall: Hall, request: Request): Promise<Response> {
  return serveRpc(hall, request, "mcp", async ({ body, handle, openClient }) => {
    const aboutCaller = handle
      ? `You are ${handle}.`
      : "Pick a short name for yourself and pass it as `handle` on every call.";
    const openServer = (): Server => createMcpServer(() => openClient, aboutCaller);

    const response = (await isLegacyRequest(request, body))
      ? await serveHandshakeRevisions(openServer(), request, body)
      : await createMcpHandler(openServer).fetch(request, { parsedBody: body });

    return response.ok || !response.body ? response : withDetail(response);
  });
}

/** Those before 2026-07-28. The SDK's own handler would answer them with a stream, not plain JSON. */
async function serveHandshakeRevisions(
  server: Server,
  request: Request,
  body: unknown,
): Promise<Response> {
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  return transport.handleRequest(request, { parsedBody: body });
}

/** The transport's refusals keep the status that MCP gives them, and gain the Hall's two fields. */
async function withDetail(response: Response): Promise<Response> {
  const body = (await response.json()) as { error: { message: string } };
  return Response.json({ ...body, detail: body.error.message, code: "invalid" }, response);
}
