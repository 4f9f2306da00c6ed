import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { vi } from "vitest";
import { GEMINI_SUMMARY, type Step, WIRES } from "./wires";

/** A request that the model has yet to answer. */
export interface Turn {
  /** Every text in it: instructions, tools and history. */
  readonly all: string;
  /** What came after the model's last answer. */
  readonly fresh: string;
  readonly at: number;
}

const CUE = /cue-\d+/g;

/** The model's side of one conversation. Each request is held until the test says what to answer. */
export class Conversation {
  private readonly held: { turn: Turn; answer: (step: Step) => void }[] = [];
  /** What the client has printed, to explain a request that never came. */
  screen = () => "";

  /** A prompt with this in it is routed here. */
  constructor(readonly cue: string) {}

  get isAsking() {
    return this.held.length > 0;
  }

  hold(turn: Turn, answer: (step: Step) => void) {
    this.held.push({ turn, answer });
  }

  async turn(): Promise<Turn> {
    const look = () => this.held[0]?.turn ?? Promise.reject(new Error("No request came."));
    return vi.waitFor(look, { timeout: 60_000, interval: 20 }).catch((error) => {
      throw new Error(`${error.message} The client shows:\n${this.screen()}`);
    });
  }

  async answer(step: Step) {
    await this.turn();
    this.held.shift()?.answer(step);
  }

  /** Resolves to what the client sends back. */
  async take(step: Step) {
    await this.answer(step);
    return (await this.turn()).fresh;
  }

  shell(command: string) {
    return this.take({ shell: command });
  }

  write(file: string, text: string) {
    return this.take({ write: file, text });
  }

  tool(name: string, input: object = {}) {
    return this.take({ tool: name, input });
  }

  endTurn() {
    return this.answer({ say: "Turn over." });
  }
}

/** Stands in for Anthropic's, OpenAI's and Google's APIs on loopback. */
export class ScriptedModel {
  private readonly conversations = new Map<string, Conversation>();
  private readonly server = createServer((request, response) => void this.serve(request, response));
  private answers = 0;
  url = "";

  async start() {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  stop() {
    this.server.close().closeAllConnections();
  }

  newConversation() {
    const conversation = new Conversation(`cue-${this.conversations.size + 1}`);
    this.conversations.set(conversation.cue, conversation);
    return conversation;
  }

  private async serve(request: IncomingMessage, response: ServerResponse) {
    if (request.url?.includes(":generateContent")) return void response.end(GEMINI_SUMMARY);

    const wire = WIRES.find(({ path }) => path.test(request.url ?? ""));
    if (!wire || request.method !== "POST") return void response.writeHead(404).end();

    const body = await json(request);
    const history = wire.history(body) ?? [];
    const prompts = history.filter((item) => !wire.isFromModel(item) && !wire.isToolResult(item));
    const conversation = this.conversations.get(textsIn(prompts).match(CUE)?.at(-1) ?? "");
    const answer = (step: Step) =>
      this.send(response, wire.events(step, `scripted${++this.answers}`, body));
    if (!conversation) return answer({ say: "Noted." });

    const fresh = textsIn(history.slice(history.findLastIndex(wire.isFromModel) + 1));
    conversation.hold({ all: textsIn(body), fresh, at: performance.now() }, answer);
  }

  private send(response: ServerResponse, events: { type?: string }[]) {
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of events) {
      const name = event.type ? `event: ${event.type}\n` : "";
      response.write(`${name}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  }
}

function textsIn(value: unknown): string {
  if (typeof value === "string") return value;
  return typeof value === "object" && value ? Object.values(value).map(textsIn).join("\n") : "";
}
