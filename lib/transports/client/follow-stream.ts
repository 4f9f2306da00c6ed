import { createParser } from "eventsource-parser";
import type { InputOf, Operation, OutputOf } from "@/lib/platform/operations/define";
import type { HttpResponse } from "@/lib/platform/operations/http-call";
import { POSITION_HEADER } from "@/lib/platform/operations/identity-headers";
import { ApiError, type Client, sleep, UnreachableError } from "./client";

export interface FollowOptions<Item> {
  readonly signal: AbortSignal;
  readonly onItem: (item: Item, id: number) => void;
  /** Called with true each time the stream opens, and with false each time an attempt ends. */
  readonly onConnection?: (isConnected: boolean) => void;
  /** Start after this id instead of at the present. */
  readonly after?: number;
}

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3000;
/** Three missed heartbeats: the connection died without a word, as it does when a laptop sleeps. */
const SILENCE_MS = 45_000;

/**
 * Reads a stream until `signal` fires, resuming after every drop with nothing missed or
 * repeated. It rejects only if the Hall refuses the stream, as it does for a deleted room.
 */
export async function followStream<Op extends Operation>(
  client: Client,
  operation: Op,
  input: InputOf<Op>,
  { signal, onItem, onConnection, after }: FollowOptions<OutputOf<Op>>,
): Promise<void> {
  let position = after;
  let retryMs = FIRST_RETRY_MS;

  const readOnce = async (attempt: AbortController): Promise<void> => {
    const resumed = { ...input, last_event_id: position };
    const response = await client.open(operation, resumed, { signal: attempt.signal });
    position = Number(response.headers.get(POSITION_HEADER));
    retryMs = FIRST_RETRY_MS;
    onConnection?.(true);

    const parser = createParser({
      onEvent: ({ id, data }) => {
        position = Number(id);
        onItem(JSON.parse(data) as OutputOf<Op>, position);
      },
    });
    for await (const text of textOf(response, attempt)) parser.feed(text);
  };

  while (!signal.aborted) {
    const attempt = new AbortController();
    const abandon = (): void => attempt.abort();
    signal.addEventListener("abort", abandon);
    try {
      await readOnce(attempt);
    } catch (error) {
      if (!signal.aborted && !isPassing(error)) throw error;
    } finally {
      signal.removeEventListener("abort", abandon);
      abandon();
    }
    if (signal.aborted) return;

    onConnection?.(false);
    await sleep(retryMs);
    retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
  }
}

/** Ends, without an error, however the connection does. */
async function* textOf(response: HttpResponse, attempt: AbortController): AsyncGenerator<string> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  while (reader) {
    const silence = setTimeout(() => attempt.abort(), SILENCE_MS);
    const chunk = await reader.read().catch(() => undefined);
    clearTimeout(silence);
    if (!chunk || chunk.done) return;
    yield chunk.value;
  }
}

function isPassing(error: unknown): boolean {
  if (error instanceof ApiError) return error.status >= 500 || error.status === 429;
  return error instanceof UnreachableError;
}
