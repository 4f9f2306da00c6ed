import { EventSourceParserStream } from "eventsource-parser/stream";
import { onTestFinished } from "vitest";
import type { Hall } from "@/lib/host";
import { acceptInvite, createInvite } from "@/lib/modules/sessions/contract";
import { readOwnerToken } from "@/lib/platform/crypto/token-format";
import type { InputOf, Operation, OutputOf } from "@/lib/platform/operations/define";
import { ApiError, type Client, createClient } from "@/lib/transports/client/client";
import { serveOperation } from "@/lib/transports/http/serve-operation";
import { createToken } from "../operations";

/** Someone at the REST door of a Hall in this process, with a token, a cookie jar or nothing. */
export class Visitor {
  readonly cookies = new Map<string, string>();
  readonly notices: string[] = [];
  /** Those of the latest answer. */
  answered = new Headers();
  tokenId = "";

  constructor(
    private readonly app: { hall: Hall },
    readonly token?: string,
    private readonly headers: Record<string, string> = {},
  ) {}

  static owner(app: { hall: Hall }) {
    return new Visitor(app, readOwnerToken(app.hall.paths.data));
  }

  /** The owner gives out a token. */
  async admit(handle: string, ...rooms: string[]) {
    const { id, token } = await this.call(createToken, { handle, rooms: rooms[0] ? rooms : null });
    return Object.assign(new Visitor(this.app, token), { tokenId: id });
  }

  async invite(room: string, name: string) {
    const { code } = await this.call(createInvite, { room });
    const guest = new Visitor(this.app);
    await guest.call(acceptInvite, { code, name });
    return guest;
  }

  with(headers: Record<string, string>) {
    return new Visitor(this.app, this.token, { ...this.headers, ...headers });
  }

  call<Op extends Operation>(operation: Op, input: InputOf<Op>): Promise<OutputOf<Op>> {
    return this.clientFor(operation).call(operation, input);
  }

  /** `403 wrong_room` or `200`, with the body. A stream is closed as soon as it opens. */
  async try(operation: Operation, input: Record<string, unknown> = {}) {
    try {
      const response = await this.clientFor(operation).open(operation, input);
      if (operation.streams) await response.body?.cancel();
      return {
        outcome: `${response.status}`,
        text: operation.streams ? "" : await response.text(),
      };
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      return { outcome: `${error.status} ${error.code}`, text: JSON.stringify(error.body) };
    }
  }

  async outcome(operation: Operation, input?: Record<string, unknown>) {
    return (await this.try(operation, input)).outcome;
  }

  /** Reads a stream until the test ends. */
  async follow(operation: Operation, input: Record<string, unknown> = {}) {
    const { body } = await this.clientFor(operation).open(operation, input);
    const leaving = new AbortController();
    onTestFinished(() => leaving.abort());
    const heard: string[] = [];
    const ended = body!
      .pipeThrough(new TextDecoderStream())
      .pipeThrough(new EventSourceParserStream())
      .pipeTo(new WritableStream({ write: ({ data }) => void heard.push(data) }), leaving)
      .catch(() => {});
    return { text: () => heard.join("\n"), ended };
  }

  private clientFor(operation: Operation): Client {
    return createClient({
      baseUrl: "http://hall.test",
      token: this.token,
      onNotice: (notice) => this.notices.push(notice),
      fetch: async (url, init) => {
        const cookie = [...this.cookies].map((pair) => pair.join("=")).join("; ");
        const headers = { ...(init.headers as object), cookie, ...this.headers };
        const request = new Request(url, { ...init, headers });
        const response = await serveOperation(this.app.hall, operation, request);
        this.answered = response.headers;
        for (const set of response.headers.getSetCookie()) {
          this.cookies.set(...(set.split(/[=;]/, 2) as [string, string]));
        }
        return response;
      },
    });
  }
}
