import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { HallError } from "@/lib/errors/hall-error";
import { refuse } from "@/lib/http/serve-operation";
import { serveRpc } from "@/lib/http/serve-rpc";
import type { Hall } from "@/lib/runtime/hall";
import { createMcpServer } from "./create-server";

/** MCP over streamable HTTP. Each request has a server of its own, so a restart breaks no client. */
export async function serveMcp(hall: Hall, request: Request): Promise<Response> {
  if (request.method !== "POST") return refuseMethod();

  return serveRpc(hall, request, "mcp", async ({ body, handle, openDoor }) => {
    const aboutCaller = handle
      ? `You are ${handle}.`
      : "Pick a short name for yourself and pass it as `handle` on every call.";
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
    await createMcpServer(() => openDoor, aboutCaller).connect(transport);
    return transport.handleRequest(request, { parsedBody: body });
  });
}

function refuseMethod(): Response {
  const response = refuse(
    new HallError(
      "method_not_allowed",
      "/mcp keeps no sessions or streams. Send requests by POST.",
    ),
  );
  response.headers.set("allow", "POST");
  return response;
}
