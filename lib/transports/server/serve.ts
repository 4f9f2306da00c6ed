import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { type Hall, handlerNamed, openHall } from "@/lib/host";
import { loadSettings } from "@/lib/platform/config/load-settings";
import type { Environment } from "@/lib/platform/config/paths";
import { listensEverywhere } from "@/lib/platform/config/public-url";
import { removeServerRecord, writeServerRecord } from "@/lib/platform/config/server-record";
import type { Settings } from "@/lib/platform/config/settings";
import { StartError } from "@/lib/platform/errors/hall-error";
import { errorCode, errorMessage } from "@/lib/platform/errors/system-error";
import type { Logger } from "@/lib/platform/log/logger";
import { noteConnection } from "@/lib/platform/turns";
import { connectRoutes } from "@/lib/transports/http/route";
import { refuseUnparsed } from "@/lib/transports/http/send-error";
import { serveOperation } from "@/lib/transports/http/serve-operation";
import { dispatchTo, openNext } from "./dispatch";
import { HallHolder } from "./hall-holder";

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

  const holder = await HallHolder.open((whileClosed) => openHall(appDir, env, logger, whileClosed));
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS });
  const stop = async (): Promise<void> => {
    const hall = await holder.settled();
    hall.beginClosing();
    await drain(server);
    await removeServerRecord(hall.paths.data);
    await hall.close();
  };

  try {
    connectRoutes({
      operation: (name, request) =>
        serveOperation(holder.hall, handlerNamed(name).operation, request),
      mcp: async (request) =>
        (await import("@/lib/transports/mcp/serve-mcp")).serveMcp(holder.hall, request),
      a2a: async (request) =>
        (await import("@/lib/transports/a2a/serve-a2a")).serveA2a(holder.hall, request),
      agentCard: async (request) =>
        (await import("@/lib/transports/a2a/serve-a2a")).serveAgentCard(holder.hall, request),
    });
    server.on("connection", noteConnection);
    server.on("clientError", refuseUnparsed);
    server.on("request", dispatchTo(await openNext(appDir, dev, server), holder));

    const url = await listen(server, address);
    const { hall } = holder;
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

/** Resolves to the address on this machine, whose port the system picks if the setting is 0. */
async function listen(server: Server, { host, port }: Settings["server"]): Promise<string> {
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    throw new StartError(
      errorCode(error) === "EADDRINUSE"
        ? `Port ${port} is in use. Stop what is using it, or set MYCELIUM_PORT to another.`
        : `The Hall cannot listen on ${host}:${port}: ${errorMessage(error)}`,
    );
  }
  const name = listensEverywhere(host) ? "127.0.0.1" : host;
  return `http://${isIPv6(name) ? `[${name}]` : name}:${(server.address() as AddressInfo).port}`;
}
