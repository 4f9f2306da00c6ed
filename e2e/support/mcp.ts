import path from "node:path";
import * as current from "@modelcontextprotocol/client";
import * as currentStdio from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { ROOT } from "@/scripts/lib/run.mjs";
import type { TestServer } from "./test-server";

export type McpAgent = Awaited<ReturnType<typeof connect>>;

async function connect(transport: Transport) {
  const client = new Client({ name: "test", version: "1.0.0" });
  await client.connect(transport);
  return {
    client,
    /** The result as a model reads it. */
    async call(name: string, input: object = {}, signal?: AbortSignal) {
      const { content } = await client.callTool({ name, arguments: { ...input } }, undefined, {
        signal,
      });
      return JSON.parse((content as { text: string }[])[0].text);
    },
  };
}

export function connectOverHttp(
  server: TestServer,
  { room, handle }: { room?: string; handle?: string } = {},
) {
  const url = new URL(room ? `/mcp?room=${room}` : "/mcp", server.url);
  const headers: Record<string, string> = handle ? { "x-agent-id": handle } : {};
  return connect(new StreamableHTTPClientTransport(url, { requestInit: { headers } }));
}

export function connectOverStdio(server: TestServer, args: string[], cwd = server.dataDir) {
  return connect(new StdioClientTransport(stdioCommand(server, args, cwd)));
}

/** With the SDK's next major version, held to the revision that has no handshake. */
export async function connectWithoutHandshake(
  server: TestServer,
  kind: "HTTP" | "stdio",
  room: string,
) {
  const client = new current.Client(
    { name: "test", version: "1.0.0" },
    { versionNegotiation: { mode: { pin: "2026-07-28" } } },
  );
  await client.connect(
    kind === "HTTP"
      ? new current.StreamableHTTPClientTransport(new URL(`/mcp?room=${room}`, server.url))
      : new currentStdio.StdioClientTransport(stdioCommand(server, ["-r", room], server.dataDir)),
  );
  return client;
}

function stdioCommand(server: TestServer, args: string[], cwd: string) {
  return {
    command: process.execPath,
    args: [path.join(ROOT, "bin", "mycelium.cjs"), "mcp", ...args],
    cwd,
    env: { MYCELIUM_API_URL: server.url, MYCELIUM_DATA_DIR: server.dataDir, HOME: server.dataDir },
  };
}
