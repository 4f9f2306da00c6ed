import type { IncomingMessage } from "node:http";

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
    request(url, options, (answer) => resolve(new Answer(answer) as unknown as Response))
      .on("error", reject)
      .end(init.body);
  });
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
