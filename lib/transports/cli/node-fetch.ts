import type { ClientRequest, IncomingMessage } from "node:http";
import type { Readable } from "node:stream";

/**
 * As much of `fetch` as the client uses, on node:http. The real one takes longer to load than a
 * whole command takes to run, and gives up on any answer that takes five minutes.
 */
export function nodeFetch(url: string, init: RequestInit): Promise<Response> {
  const { request } = url.startsWith("https:")
    ? process.getBuiltinModule("node:https")
    : process.getBuiltinModule("node:http");
  const options = {
    method: init.method,
    headers: init.headers as Record<string, string>,
    signal: init.signal ?? undefined,
    agent: false,
  };
  return new Promise((resolve, reject) => {
    const outgoing = request(url, options, (answer) =>
      resolve(new Answer(answer) as unknown as Response),
    ).on("error", reject);
    if (typeof init.body === "object") upload(init.body as unknown as Readable, outgoing);
    else outgoing.end(init.body);
  });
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

class Answer {
  readonly status: number;
  readonly ok: boolean;
  readonly headers = {
    get: (name: string): string | null => this.message.headers[name]?.toString() ?? null,
  };

  constructor(private readonly message: IncomingMessage) {
    this.status = message.statusCode ?? 0;
    this.ok = this.status >= 200 && this.status < 300;
    if (this.status === 204) message.resume();
  }

  get body(): unknown {
    return process.getBuiltinModule("node:stream").Readable.toWeb(this.message);
  }

  async json(): Promise<unknown> {
    let text = "";
    for await (const chunk of this.message.setEncoding("utf8")) text += chunk;
    return JSON.parse(text);
  }
}
