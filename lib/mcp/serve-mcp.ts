import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { collectNotices } from "@/lib/briefing/collect-notices";
import { HallError } from "@/lib/errors/hall-error";
import { readAddress } from "@/lib/http/peer-address";
import { readBody } from "@/lib/http/read-body";
import { signalFor } from "@/lib/http/request-signal";
import { refuse } from "@/lib/http/serve-operation";
import { identityFromHeaders } from "@/lib/operations/identity-headers";
import { parseJson } from "@/lib/operations/parse-json";
import type { Hall } from "@/lib/runtime/hall";
import { invoke } from "@/lib/runtime/invoke";
import type { OpenDoor } from "@/lib/tools/tool";
import { createMcpServer } from "./create-server";

/** MCP over streamable HTTP. Each request has a server of its own, so a restart breaks no client. */
export async function serveMcp(hall: Hall, request: Request): Promise<Response> {
  if (request.method !== "POST") return refuseMethod();

  const { signal, release } = signalFor(request, hall.closing);
  try {
    const known = { ...identityFromHeaders(request.headers), door: "mcp" as const };
    const room = new URL(request.url).searchParams.get("room") ?? undefined;
    const parsedBody = parseJson(new TextDecoder().decode(await readBody(request)));

    const openDoor: OpenDoor = (onNotice) => ({
      ...known,
      room,
      async call(operation, input, identity) {
        const caller = {
          ...known,
          ...identity,
          seatKey: identity.seatKey ?? known.seatKey,
          address: readAddress(request.headers),
          signal,
        };
        const output = await invoke(hall, operation, input, caller);
        for (const notice of await collectNotices(hall, caller, operation)) onNotice(notice);
        return output;
      },
    });
    const aboutCaller = known.handle
      ? `You are ${known.handle}.`
      : "Pick a short name for yourself and pass it as `handle` on every call.";

    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
    await createMcpServer(() => openDoor, aboutCaller).connect(transport);
    return await transport.handleRequest(request, { parsedBody });
  } catch (error) {
    return refuse(error);
  } finally {
    release();
  }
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
