import { streamHall, type StreamItem } from "@/lib/host/contract";
import { sleep } from "@/lib/transports/client/client";
import { followStream } from "@/lib/transports/client/follow-stream";
import { client } from "./client";

export type StreamNews =
  | { readonly type: "item"; readonly item: StreamItem; readonly id: number }
  | { readonly type: "connection"; readonly isConnected: boolean };

type Broadcast = StreamNews | { readonly type: "hello" };
type Listener = (news: StreamNews) => void;

const AFTER_REFUSAL_MS = 5000;

/**
 * A browser allows six connections to a host, so one tab reads the stream for all: whichever
 * holds the lock. When it closes, the next in line resumes from the last id that it heard.
 * Only tabs of one `audience` share, since a stream shows what its opener could see.
 */
export function joinSharedStream(audience: string, listener: Listener, signal: AbortSignal): void {
  if (!("locks" in navigator)) return readWhileVisible(listener, signal);

  const name = `mycelium-stream ${audience}`;
  const channel = new BroadcastChannel(name);
  let lastId: number | undefined;
  let ownConnection: StreamNews | undefined;

  channel.onmessage = ({ data }: MessageEvent<Broadcast>) => {
    if (data.type === "item") lastId = data.id;
    if (data.type !== "hello") listener(data);
    else if (ownConnection) channel.postMessage(ownConnection);
  };
  channel.postMessage({ type: "hello" } satisfies Broadcast);
  signal.addEventListener("abort", () => channel.close());

  const relay: Listener = (news) => {
    if (signal.aborted) return;
    if (news.type === "connection") ownConnection = news;
    channel.postMessage(news);
    listener(news);
  };
  navigator.locks
    .request(name, { signal }, () => read(relay, signal, lastId))
    .catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
}

async function read(listener: Listener, signal: AbortSignal, after?: number): Promise<void> {
  const onConnection = (isConnected: boolean): void =>
    listener({ type: "connection", isConnected });
  const onItem = (item: StreamItem, id: number): void => listener({ type: "item", item, id });

  for (let from = after; !signal.aborted; from = undefined) {
    await followStream(client, streamHall, {}, { signal, after: from, onItem, onConnection }).catch(
      () => {
        onConnection(false);
        return sleep(AFTER_REFUSAL_MS);
      },
    );
  }
}

/** Plain HTTP on another machine has no Web Locks. There, hidden tabs give their connection up. */
function readWhileVisible(listener: Listener, signal: AbortSignal): void {
  let turn: AbortController | undefined;
  const follow = (): void => {
    turn?.abort();
    if (document.hidden) return;
    turn = new AbortController();
    void read(listener, turn.signal);
  };
  document.addEventListener("visibilitychange", follow, { signal });
  signal.addEventListener("abort", () => turn?.abort());
  follow();
}
