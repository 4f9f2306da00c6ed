import type { LogEntry } from "@/lib/platform/events";
import { POSITION_HEADER } from "@/lib/platform/operations/identity-headers";
import type { Feed } from "@/lib/platform/operations/implement";

export const HEARTBEAT_MS = 15_000;

/** Every reader of a live entry is sent the same bytes. */
const frames = new WeakMap<LogEntry, Buffer>();

function frameOf(entry: LogEntry): Buffer {
  const frame = frames.get(entry) ?? Buffer.from(`id: ${entry.id}\ndata: ${entry.data}\n\n`);
  frames.set(entry, frame);
  return frame;
}

/** Server-sent events, pulled from the feed only as fast as the reader takes them. */
export function eventStream({ after, entries }: Feed, onEnd: () => void): Response {
  const iterator = entries[Symbol.asyncIterator]();
  let heartbeat: NodeJS.Timeout | undefined;
  let hasEnded = false;
  const end = (): void => {
    hasEnded = true;
    clearInterval(heartbeat);
    onEnd();
  };

  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      // Without a first chunk, the headers would wait for the first event.
      controller.enqueue(Buffer.from(": connected\n\n"));
      heartbeat = setInterval(() => {
        if (controller.desiredSize) controller.enqueue(Buffer.from(": heartbeat\n\n"));
      }, HEARTBEAT_MS);
    },
    async pull(controller) {
      // If the log cannot be read, the reader reconnects and loses nothing.
      const next = await iterator.next().catch(() => undefined);
      if (hasEnded) return;
      if (next && !next.done) {
        controller.enqueue(frameOf(next.value));
      } else {
        end();
        controller.close();
      }
    },
    cancel: end,
  });

  return new Response(body, {
    headers: {
      "content-type": "text/event-stream; charset=utf-8",
      "cache-control": "no-cache, no-transform",
      "x-accel-buffering": "no",
      [POSITION_HEADER]: String(after),
    },
  });
}
