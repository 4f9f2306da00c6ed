import type { IncomingMessage, RequestListener, Server, ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { Mutex } from "async-mutex";
import next from "next";
import { HallError } from "@/lib/platform/errors/hall-error";
import { acceptWaiting } from "@/lib/platform/turns";
import { admit } from "@/lib/transports/http/admit";
import { sendError } from "@/lib/transports/http/send-error";
import type { HallHolder } from "./hall-holder";

type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

export async function openNext(appDir: string, dev: boolean, server: Server): Promise<Handler> {
  const app = next({ dev, dir: appDir, httpServer: server });
  await app.prepare();
  return app.getRequestHandler();
}

/** Hands Next each request that the Hall admits. */
export function dispatchTo(handle: Handler, holder: HallHolder): RequestListener {
  const awaitTurn = openQueue();
  const dispatch: Handler = async (request, response) => {
    holder.count(response);
    await awaitTurn(request.socket);
    if (holder.isVacant) throw restoring();
    admit(holder.hall, request, response);
    return handle(request, response);
  };

  return (request, response) => {
    dispatch(request, response).catch((error: unknown) => {
      if (!(error instanceof HallError))
        holder.hall.logger.error("A request was not served.", error);
      if (response.headersSent) response.destroy();
      else sendError(response, error);
    });
  };
}

/**
 * Lets one request in each time the event loop goes round, so that a burst cannot make a round long.
 * The newest connection goes first, since its caller is not among those who keep the Hall busy.
 */
function openQueue(): (socket: Socket) => Promise<void> {
  const queue = new Mutex();
  const served = new WeakSet<Socket>();
  let connections = 0;

  return async (socket) => {
    const priority = served.has(socket) ? 0 : ++connections;
    served.add(socket);
    const release = await queue.acquire(priority);
    void acceptWaiting().then(release);
  };
}

function restoring(): HallError {
  const detail = "The Hall is being restored from a backup. Try again in a moment.";
  return new HallError("unavailable", detail, { code: "restoring" });
}
