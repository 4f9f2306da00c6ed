import { Agent, type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";

export interface Sent {
  method: string;
  target: string;
  headers?: Record<string, string>;
  body?: string | Buffer;
}

export interface Answer {
  /** 0 if none came. */
  status: number;
  /** Parsed if it is JSON. A stream's is not read. */
  body?: unknown;
}

/** Far past any honest answer, also on a busy machine. */
const HANG_MS = 30_000;

const agent = new Agent({ keepAlive: true });

/** Sends the bytes as they are, where `fetch` would tidy the path and refuse the headers. */
export async function send(url: string, sent: Sent, patienceMs = HANG_MS): Promise<Answer> {
  const { method, target: path, headers, body } = sent;
  const { hostname, port } = new URL(url);
  const signal = AbortSignal.timeout(patienceMs);
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) =>
      request({ hostname, port, method, path, headers, agent, signal }, resolve)
        .on("error", reject)
        .end(body),
    );
    const {
      statusCode: status = 0,
      headers: { "content-type": type = "" },
    } = response;
    if (type.includes("event-stream")) {
      response.destroy();
      return { status };
    }
    const read = await text(response);
    return { status, body: type.includes("json") ? JSON.parse(read) : read || undefined };
  } catch (error) {
    return { status: 0, body: String(error) };
  }
}
