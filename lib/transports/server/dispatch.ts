import type { IncomingMessage, RequestListener, Server, ServerResponse } from "node:http";
import next from "next";
import { HallError } from "@/lib/platform/errors/hall-error";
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
  const dispatch: Handler = async (request, response) => {
    if (holder.isVacant) throw restoring();
    holder.count(response);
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

function restoring(): HallError {
  const detail = "The Hall is being restored from a backup. Try again in a moment.";
  return new HallError("unavailable", detail, { code: "restoring" });
}
