import { useInfiniteQuery, type UseInfiniteQueryResult } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { client } from "@/components/data/client";
import { streamListeners } from "@/components/data/data-provider";
import { isMessage } from "@/components/data/outdated-by";
import { mergeArrivals } from "@/components/room/activity/merge-arrivals";
import { changeAsMessages } from "@/components/room/activity/narrate-tasks";
import type { StreamItem } from "@/lib/host/contract";
import { listMessages, type Message } from "@/lib/modules/messages/contract";
import { listPlanChanges } from "@/lib/modules/plan/contract";
import { roomNameOf } from "@/lib/modules/rooms/contract";

export const ACTIVITY = "activity";

const PAGE_SIZE = 60;
/** A page left open for days reads its history afresh instead of growing without end. */
const MOST_ARRIVALS = 2000;

/** Where the next page of one source starts, and how far back it has been read. */
interface Position<Cursor> {
  readonly before?: Cursor;
  readonly oldest?: string;
}

/** A source that has been read to its end is absent. */
interface Positions {
  readonly messages?: Position<string>;
  readonly tasks?: Position<number>;
}

interface Page {
  readonly entries: readonly Message[];
  readonly next: Positions;
}

/**
 * A room's messages and the changes to its tasks, newest first: pages read on demand, under what
 * the stream has brought since.
 */
export function useActivity(room: string): UseInfiniteQueryResult<Message[]> {
  const [arrivals, setArrivals] = useState<readonly Message[]>([]);
  const history = useInfiniteQuery({
    queryKey: [ACTIVITY, { room }],
    queryFn: ({ pageParam, signal }) => readPage(room, pageParam, signal),
    initialPageParam: { messages: {}, tasks: {} } as Positions,
    getNextPageParam: ({ next }) => ((next.messages ?? next.tasks) ? next : undefined),
    staleTime: Infinity,
    gcTime: 0,
  });
  const { data, refetch } = history;

  useEffect(() => {
    let count = 0;
    const listener = (item: StreamItem): void => {
      const entries = entriesOf(room, item);
      if (entries.length === 0) return;

      setArrivals((earlier) => [...entries, ...earlier.slice(0, MOST_ARRIVALS)]);
      if (++count % MOST_ARRIVALS === 0) void refetch();
    };

    streamListeners.add(listener);
    return () => void streamListeners.delete(listener);
  }, [room, refetch]);

  const messages = useMemo(() => {
    const last = data?.pages.at(-1);
    const loaded = data?.pages.flatMap((page) => page.entries) ?? [];

    return last && mergeArrivals(loaded, arrivals, horizonOf(last.next));
  }, [data, arrivals]);

  return { ...history, data: messages } as UseInfiniteQueryResult<Message[]>;
}

function entriesOf(room: string, item: StreamItem): Message[] {
  if (!("room_name" in item) || roomNameOf(item.room_name ?? "").normalize() !== room.normalize())
    return [];
  if (isMessage(item)) return [item];

  return item.type === "plan_changed" && item.at && item.tasks
    ? changeAsMessages(room, { at: item.at, tasks: item.tasks })
    : [];
}

async function readPage(room: string, from: Positions, signal: AbortSignal): Promise<Page> {
  const page = { room, limit: PAGE_SIZE };
  const [said, changed] = await Promise.all([
    from.messages &&
      client.call(listMessages, { ...page, before: from.messages.before }, { signal }),
    from.tasks && client.call(listPlanChanges, { ...page, before: from.tasks.before }, { signal }),
  ]);
  const messages = said?.messages ?? [];
  const changes = changed?.changes ?? [];
  const [lastMessage, lastChange] = [messages.at(PAGE_SIZE - 1), changes.at(PAGE_SIZE - 1)];

  return {
    entries: [...changes.flatMap((change) => changeAsMessages(room, change)), ...messages],
    next: {
      messages: lastMessage && { before: cursorAfter(messages), oldest: lastMessage.created_at },
      tasks: lastChange && { before: lastChange.seq, oldest: lastChange.at },
    },
  };
}

/** Before this time one of the sources may have entries that are not loaded yet. */
function horizonOf({ messages, tasks }: Positions): string {
  return [messages?.oldest ?? "", tasks?.oldest ?? ""].sort()[1] ?? "";
}

/** An event with a TTL may be gone by the time that the next page is asked for. */
function cursorAfter(page: readonly Message[]): string | undefined {
  return (page.findLast(({ metadata }) => !metadata?.ttl_seconds) ?? page.at(-1))?.id;
}
