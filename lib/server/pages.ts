import type { IncomingMessage, Server, ServerResponse } from "node:http";

type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** Next's own server, which finds the route for any request. It takes a third of a start to load. */
export async function openPages(
  appDir: string,
  dev: boolean,
  httpServer: Server,
): Promise<Handler> {
  const { default: next } = await import("next");
  const app = next({ dev, dir: appDir, httpServer });
  await app.prepare();
  return app.getRequestHandler();
}
