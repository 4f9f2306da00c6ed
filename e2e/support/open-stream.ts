import { EventSourceParserStream } from "eventsource-parser/stream";
import { expect, onTestFinished } from "vitest";
import type { TestServer } from "./test-server";

/** Reads a stream as an outside client would, until it is closed or the test ends. */
export async function openStream(server: TestServer, path: string, lastEventId?: string) {
  const connection = new AbortController();
  onTestFinished(() => connection.abort());
  const response = await fetch(server.url + path, {
    headers: lastEventId === undefined ? {} : { "last-event-id": lastEventId },
    signal: connection.signal,
  });
  expect(response.status).toBe(200);

  const events: { id?: string; event?: string; item: Record<string, unknown> }[] = [];
  const ended = response
    .body!.pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream())
    .pipeTo(
      new WritableStream({
        write: ({ id, event, data }) => void events.push({ id, event, item: JSON.parse(data) }),
      }),
    )
    .catch(() => {});

  return {
    response,
    events,
    ended,
    contents: () => events.flatMap(({ item }) => item.content ?? []),
    close: () => connection.abort(),
  };
}
