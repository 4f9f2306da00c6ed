import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { afterAll, beforeAll, beforeEach } from "vitest";
import type { ModelStage } from "../operations";

export interface Asked {
  readonly stage: string;
  readonly instructions: string;
  /** The user's message: the question's material, as JSON. */
  readonly material: string;
  readonly hasSchema: boolean;
  readonly body: Record<string, unknown>;
  readonly authorization?: string;
  readonly at: number;
}

/** What the stand-in does with one request. */
export type Scene = (response: ServerResponse, asked: Asked) => void;

export const TOKENS = { input: 100, output: 20 };

/** A completion: text as it is, anything else as JSON. Invented names are played with this too. */
export function says(answer: unknown, finish_reason = "stop"): Scene {
  const content = typeof answer === "string" ? answer : JSON.stringify(answer);
  return (response) =>
    response.writeHead(200, { "content-type": "application/json" }).end(
      JSON.stringify({
        choices: [{ message: { role: "assistant", content }, finish_reason }],
        usage: { prompt_tokens: TOKENS.input, completion_tokens: TOKENS.output },
      }),
    );
}

export function fails(status: number, message = "no", headers = {}): Scene {
  return (response) =>
    response
      .writeHead(status, { "content-type": "application/json", ...headers })
      .end(JSON.stringify({ error: { message } }));
}

export function sends(status: number, body: unknown): Scene {
  return (response) =>
    response.writeHead(status).end(typeof body === "string" ? body : JSON.stringify(body));
}

export const malformed = says('Sure! {"answer": [[[ oops');

export const hangs: Scene = () => {};

/** The Hall keeps to `seconds` in later tests too, until it restarts. */
export function rateLimits(seconds: number): Scene {
  return fails(429, "slow down", { "retry-after": String(seconds) });
}

/** An OpenAI-compatible endpoint on loopback. */
class ModelStandIn {
  /** Give this very object to `useHall` or `useServer`: the address is filled in before they start. */
  readonly env: Record<string, string>;
  private requests: Asked[] = [];
  private readonly scripts = new Map<string, Scene[]>();
  private readonly server = createServer((request, response) => {
    this.serve(request, response).catch(() => response.destroy());
  });

  constructor(env: Record<string, string>) {
    this.env = { LLM_MODEL: "stand-in", ...env };
  }

  /** Plays the scenes in turn, and the last from then on. A stage with none gets `{}`. */
  play(stage: ModelStage | "probe", ...scenes: Scene[]) {
    this.scripts.set(stage, scenes);
  }

  asked(stage: ModelStage | "probe") {
    return this.requests.filter((request) => request.stage === stage);
  }

  reset() {
    this.scripts.clear();
    this.requests = [];
  }

  async start() {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.env.LLM_BASE_URL = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/v1`;
  }

  stop() {
    this.server.close().closeAllConnections();
  }

  private async serve(request: IncomingMessage, response: ServerResponse) {
    const body = (await json(request)) as { messages: { content: string }[] };
    const asked: Asked = {
      stage: String(request.headers["x-mycelium-stage"]),
      instructions: body.messages[0]!.content,
      material: body.messages[1]!.content,
      hasSchema: "response_format" in body,
      body,
      authorization: request.headers.authorization,
      at: Date.now(),
    };
    this.requests.push(asked);
    const script = this.scripts.get(asked.stage) ?? [];
    const scene = script.length > 1 ? script.shift() : script[0];
    (scene ?? says({}))(response, asked);
  }
}

/** `const model = useModelStandIn(); const app = useHall(model.env);`, in that order. */
export function useModelStandIn(env: Record<string, string> = {}): ModelStandIn {
  const standIn = new ModelStandIn(env);
  beforeAll(() => standIn.start());
  beforeEach(() => standIn.reset());
  afterAll(() => standIn.stop());
  return standIn;
}
