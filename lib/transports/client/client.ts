import { type ErrorBody, errorBodySchema } from "@/lib/platform/errors/error-body";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { Identity } from "@/lib/platform/operations/caller";
import type { InputOf, Operation, OutputOf } from "@/lib/platform/operations/define";
import type { HttpResponse, SendHttp } from "@/lib/platform/operations/http-call";
import { identityToHeaders, NOTICES_HEADER } from "@/lib/platform/operations/identity-headers";
import { fillPath, pathFieldsOf } from "@/lib/platform/operations/path";

export interface ClientOptions {
  /** Empty in the browser, for the page's own origin. */
  readonly baseUrl: string;
  readonly identity?: Identity;
  /** For a Hall that asks for one. A browser has its cookie instead. */
  readonly token?: string;
  /** Hears what the Hall wants the calling agent to know. Some notices are given only once. */
  readonly onNotice?: (notice: string) => void;
  readonly fetch?: SendHttp;
}

export interface CallOptions {
  readonly identity?: Partial<Identity>;
  readonly signal?: AbortSignal;
  /** The body, for an operation that takes an archive. It needs a `fetch` that can stream one. */
  readonly upload?: AsyncIterable<Uint8Array>;
}

export interface Client {
  /** Throws `ApiError` on a refusal and `UnreachableError` when there is no answer. */
  call<Op extends Operation>(
    operation: Op,
    input: InputOf<Op>,
    options?: CallOptions,
  ): Promise<OutputOf<Op>>;
  /** The same, but gives the response with its body unread. */
  open<Op extends Operation>(
    operation: Op,
    input: InputOf<Op>,
    options?: CallOptions,
  ): Promise<HttpResponse>;
}

export function createClient(options: ClientOptions): Client {
  const baseUrl = options.baseUrl.replace(/\/+$/, "");
  const send: SendHttp = options.fetch ?? ((url, init) => fetch(url, init as RequestInit));

  const reach = async <T>(attempt: Promise<T>, signal?: AbortSignal): Promise<T> => {
    try {
      return await attempt;
    } catch (error) {
      throw signal?.aborted ? error : new UnreachableError(baseUrl, error);
    }
  };

  const open: Client["open"] = async (operation, input, { identity, signal, upload } = {}) => {
    const { target, body } = toRequest(operation, input);
    const headers = {
      ...identityToHeaders({ door: "rest", ...options.identity, ...identity }),
      ...(options.token && { authorization: `Bearer ${options.token}` }),
      ...(body !== undefined && { "content-type": "application/json" }),
      ...(options.onNotice && { [NOTICES_HEADER]: "wanted" }),
    };
    const init = { method: operation.method, headers, body: upload ?? body, signal };
    const response = await reach(send(baseUrl + target, init), signal);

    for (const notice of noticesOf(response)) options.onNotice?.(notice);
    if (!response.ok) throw await refusalOf(response);
    return response;
  };

  const call: Client["call"] = async (operation, input, callOptions) => {
    const response = await open(operation, input, callOptions);
    return response.status === 204 ? undefined : reach(response.json(), callOptions?.signal);
  };

  return { call, open };
}

function toRequest(
  { method, path, archive }: Operation,
  input: Readonly<Record<string, unknown>>,
): { target: string; body?: string } {
  const inPath = pathFieldsOf(path);
  const rest = Object.entries(input).filter(([name]) => !inPath.includes(name));
  const target = fillPathOrRefuse(path, input);
  if (method !== "GET" && method !== "DELETE" && archive !== "upload") {
    return { target, body: JSON.stringify(Object.fromEntries(rest)) };
  }

  const given = rest.filter(([, value]) => value != null);
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return { target: query ? `${target}?${query}` : target };
}

/** A value that no URL can carry is refused as the server would have refused it. */
function fillPathOrRefuse(path: string, input: Readonly<Record<string, unknown>>): string {
  try {
    return fillPath(path, input);
  } catch (error) {
    throw error instanceof HallError ? new ApiError(error.status, error.body) : error;
  }
}

function noticesOf(response: HttpResponse): string[] {
  const header = response.headers.get(NOTICES_HEADER);
  return header ? (JSON.parse(decodeURIComponent(header)) as string[]) : [];
}

async function refusalOf(response: HttpResponse): Promise<ApiError> {
  const body = errorBodySchema.safeParse(await response.json().catch(() => undefined)).data;
  const detail = `The server answered ${response.status}, and not as a Mycelium Hall does.`;
  return new ApiError(response.status, body ?? { detail, code: "unexpected_answer" });
}

/** The Hall answered, and said no. */
export class ApiError extends Error {
  override readonly name = "ApiError";

  constructor(
    readonly status: number,
    readonly body: ErrorBody,
  ) {
    super(body.detail);
  }

  get code(): string {
    return this.body.code;
  }
}

/** No answer came, so the call may or may not have taken effect. */
export class UnreachableError extends Error {
  override readonly name = "UnreachableError";

  constructor(baseUrl: string, cause: unknown) {
    super(`The Hall${baseUrl ? ` at ${baseUrl}` : ""} cannot be reached.`, { cause });
  }
}

/** For code that also runs in a page. Elsewhere, use `node:timers/promises`. */
export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
