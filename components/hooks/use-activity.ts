import { useInfiniteQuery, type UseInfiniteQueryResult, useQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { client } from "@/components/data/client";
import { streamListeners } from "@/components/data/data-provider";
import { operationQuery } from "@/components/data/operation-query";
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

/**
 * A room's messages, newest first: pages read on demand, under what the stream has brought since.
 * Changes to its tasks stand among them.
 */
export function useActivity(room: string): UseInfiniteQueryResult<Message[]> {
  const [arrivals, setArrivals] = useState<readonly Message[]>([]);

  const history = useInfiniteQuery({
    queryKey: [ACTIVITY, { room }],
    queryFn: ({ pageParam: before, signal }) =>
      client.call(listMessages, { room, before, limit: PAGE_SIZE }, { signal }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ messages }) =>
      messages.length < PAGE_SIZE ? undefined : cursorAfter(messages),
    staleTime: Infinity,
    gcTime: 0,
  });
  const { data, hasNextPage, refetch } = history;

  useEffect(() => {
    let count = 0;
    const listener = (item: StreamItem): void => {
      if (!isMessage(item) || roomNameOf(item.room_name).normalize() !== room.normalize()) return;
      setArrivals((earlier) => [item, ...earlier.slice(0, MOST_ARRIVALS)]);
      if (++count % MOST_ARRIVALS === 0) void refetch();
    };
    streamListeners.add(listener);
    return () => void streamListeners.delete(listener);
  }, [room, refetch]);

  const changes = useQuery(operationQuery(listPlanChanges, { room })).data?.changes;
  const taskNews = useMemo(
    () => changes?.flatMap((change) => changeAsMessages(room, change)) ?? [],
    [room, changes],
  );

  const messages = useMemo(() => {
    const loaded = data?.pages.flatMap((page) => page.messages);
    return loaded && mergeArrivals(loaded, [...taskNews, ...arrivals], hasNextPage);
  }, [data, taskNews, arrivals, hasNextPage]);

  return { ...history, data: messages } as UseInfiniteQueryResult<Message[]>;
}

/** An event with a TTL may be gone by the time that the next page is asked for. */
function cursorAfter(page: readonly Message[]): string | undefined {
  return (page.findLast(({ metadata }) => !metadata?.ttl_seconds) ?? page.at(-1))?.id;
}
