import { createServer, type Server } from "node:http";
import { loadSettings } from "@/lib/config/load-settings";
import type { Environment } from "@/lib/config/paths";
import { removeServerRecord, writeServerRecord } from "@/lib/config/server-record";
import { refuseUnparsed } from "@/lib/http/refuse-unparsed";
import { connectRoutes } from "@/lib/http/route";
import { serveOperation } from "@/lib/http/serve-operation";
import type { Logger } from "@/lib/log/logger";
import type { Hall } from "@/lib/runtime/hall";
import { handlerNamed } from "@/lib/runtime/handlers";
import { openHall } from "@/lib/runtime/open-hall";
import { openDispatch } from "./dispatch";
import { HallSlot } from "./hall-slot";
import { listen } from "./listen";

export interface ServeOptions {
  readonly appDir: string;
  readonly env: Environment;
  readonly logger: Logger;
  readonly dev: boolean;
}

export interface RunningServer {
  readonly url: string;
  /** As it was at the start. A restore opens another. */
  readonly hall: Hall;
  stop(): Promise<void>;
}

/** Longer than clients keep an idle connection, so that none is closed as it is reused. */
const KEEP_ALIVE_MS = 65_000;
const DRAIN_MS = 5000;

/** Opens the Hall and serves it through Next. */
export async function serve({ appDir, env, logger, dev }: ServeOptions): Promise<RunningServer> {
  const address = loadSettings(env).server;

  const open = (): Promise<Hall> => openHall(appDir, env, logger);
  const slot = new HallSlot(await open(), open);
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS });
  const stop = async (): Promise<void> => {
    const hall = await slot.settled();
    hall.beginClosing();
    await drain(server);
    await removeServerRecord(hall.paths.data);
    await hall.close();
  };

  try {
    connectRoutes({
      operation: (name, request) =>
        serveOperation(slot.hall, handlerNamed(name).operation, request),
      mcp: async (request) => (await import("@/lib/mcp/serve-mcp")).serveMcp(slot.hall, request),
      a2a: async (request) => (await import("@/lib/a2a/serve-a2a")).serveA2a(slot.hall, request),
      agentCard: async (request) =>
        (await import("@/lib/a2a/serve-a2a")).serveAgentCard(slot.hall, request),
    });
    server.on("clientError", refuseUnparsed);
    server.on("request", await openDispatch(slot, { appDir, dev, server }));

    const url = await listen(server, address);
    const { hall } = slot;
    await writeServerRecord(hall.paths.data, url);
    return { url, hall, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** Lets the requests under way finish, for a while. */
async function drain(server: Server): Promise<void> {
  const closeIdle = setInterval(() => server.closeIdleConnections(), 50);
  const closeAll = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
  await new Promise((resolve) => server.close(resolve));
  clearInterval(closeIdle);
  clearTimeout(closeAll);
}
