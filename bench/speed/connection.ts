import { Agent, type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";

/** A client with little cost of its own, which would count on both sides and flatter every ratio. */
export class Connection {
  private readonly agent = new Agent({ keepAlive: true });
  private readonly address: URL;

  constructor(readonly url: string) {
    this.address = new URL(url);
  }

  open(method: string, path: string, body?: object, handle?: string): Promise<IncomingMessage> {
    const { hostname, port } = this.address;
    const headers = {
      ...(body && { "content-type": "application/json" }),
      ...(handle && { "x-agent-id": handle }),
    };
    return new Promise((resolve, reject) => {
      request({ hostname, port, method, path, headers, agent: this.agent }, resolve)
        .on("error", reject)
        .end(body && JSON.stringify(body));
    });
  }

  /** Resolves to the whole answer. A refusal is quick, so it must never pass for a result. */
  async send(method: string, path: string, body?: object, handle?: string): Promise<string> {
    const response = await this.open(method, path, body, handle);
    const answer = await text(response);
    if ((response.statusCode ?? 500) < 300) return answer;
    throw new Error(`${method} ${path} answered ${response.statusCode}: ${answer}`);
  }

  async json<T>(method: string, path: string, body?: object): Promise<T> {
    return JSON.parse(await this.send(method, path, body)) as T;
  }

  close(): void {
    this.agent.destroy();
  }
}
