/** What a client of the Hall needs of HTTP. A page has `fetch` for it, and a command node:http. */
export type SendHttp = (url: string, request: HttpRequest) => Promise<HttpResponse>;

export interface HttpRequest {
  readonly method: string;
  readonly headers: Record<string, string>;
  readonly body?: string | AsyncIterable<Uint8Array>;
  readonly signal?: AbortSignal;
}

export interface HttpResponse extends Pick<Response, "status" | "ok" | "body" | "json"> {
  readonly headers: Pick<Headers, "get">;
}
