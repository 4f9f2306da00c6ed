import type { ClientRequest, IncomingMessage } from "node:http";
import type { Readable } from "node:stream";
import type { HttpRequest, HttpResponse } from "@/lib/platform/operations/http-call";

/**
 * Calls the Hall through node:http. `fetch` takes longer to load than a whole command takes to run,
 * and gives up on any answer that takes five minutes.
 */
export function nodeFetch(url: string, init: HttpRequest): Promise<HttpResponse> {
  const { https_proxy, HTTPS_PROXY } = process.env;
  if (url.startsWith("https:") && (https_proxy || HTTPS_PROXY)) return fetchByProxy(url, init);

  const { request } = url.startsWith("https:")
    ? process.getBuiltinModule("node:https")
    : process.getBuiltinModule("node:http");
  const { body, ...options } = init;

  return new Promise((resolve, reject) => {
    const outgoing = request(url, { ...options, agent: false }, (message) =>
      resolve(toResponse(message)),
    ).on("error", reject);
    if (typeof body === "object") upload(streams().Readable.from(body), outgoing);
    else outgoing.end(body);
  });
}

let proxyReady: Promise<unknown> | undefined;

/** A Hall on plain HTTP is on this network, and a proxy would see its tokens, so it gets none. */
async function fetchByProxy(url: string, init: HttpRequest): Promise<HttpResponse> {
  proxyReady ??= import("@/lib/platform/config/proxy").then(({ useProxy }) =>
    useProxy(process.env),
  );
  await proxyReady;
  return fetch(url, { ...init, duplex: "half", redirect: "manual" } as RequestInit);
}

function upload(body: Readable, outgoing: ClientRequest): void {
  // A server that closes after an early refusal would break the pipe before that had been read.
  outgoing.setHeader("connection", "keep-alive");
  outgoing.on("response", (answer) => {
    body.unpipe().destroy();
    answer.on("end", () => outgoing.destroy());
  });
  body.on("error", (error) => outgoing.destroy(error)).pipe(outgoing);
}

function toResponse(message: IncomingMessage): HttpResponse {
  const status = message.statusCode ?? 0;
  if (status === 204) message.resume();
  return {
    status,
    ok: status >= 200 && status < 300,
    headers: { get: (name) => message.headers[name]?.toString() ?? null },
    get body() {
      return streams().Readable.toWeb(message) as HttpResponse["body"];
    },
    json: () => process.getBuiltinModule("node:stream/consumers").json(message),
  };
}

function streams(): typeof import("node:stream") {
  return process.getBuiltinModule("node:stream");
}
