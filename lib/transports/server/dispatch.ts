import type { IncomingMessage, RequestListener, Server, ServerResponse } from "node:http";
import { HallError } from "@/lib/platform/errors/hall-error";
import { admit } from "@/lib/transports/http/admit";
import { sendError } from "@/lib/transports/http/send-error";
import { Entrypoints } from "./entrypoints";
import type { HallHolder } from "./hall-holder";

type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

interface Site {
  readonly appDir: string;
  readonly dev: boolean;
  readonly server: Server;
}

/** Admits each request, and hands a call to its route and anything else to Next's own server. */
export async function openDispatch(holder: HallHolder, site: Site): Promise<RequestListener> {
  const entrypoints = site.dev ? undefined : new Entrypoints(site.appDir);
  // Agents need no page, and Next's server is slow to load, so it waits until one is asked for.
  let opening = site.dev ? openNext(site) : undefined;
  await opening;

  const dispatch: Handler = async (request, response) => {
    if (holder.isVacant) throw restoring();
    holder.count(response);
    const route = admit(holder.hall, request, response);
    if (route && entrypoints) return entrypoints.call(route, request, response);
    const handle = await (opening ??= openNext(site));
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

async function openNext({ appDir, dev, server }: Site): Promise<Handler> {
  const { default: next } = await import("next");
  const app = next({ dev, dir: appDir, httpServer: server });
  await app.prepare();
  return app.getRequestHandler();
}

function restoring(): HallError {
  const detail = "The Hall is being restored from a backup. Try again in a moment.";
  return new HallError("unavailable", detail, { code: "restoring" });
}
