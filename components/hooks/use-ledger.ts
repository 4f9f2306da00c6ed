import { useInfiniteQuery, type UseInfiniteQueryResult } from "@tanstack/react-query";
import { pagedQuery } from "@/components/data/operation-query";
import { listMessages, type Message } from "@/lib/modules/messages/contract";

export type LedgerView = "unresolved" | "resolved";

export function useLedger(
  room: string,
  status: LedgerView,
): UseInfiniteQueryResult<{ events: Message[]; total: number }> {
  return useInfiniteQuery({
    ...pagedQuery(listMessages, { room, status, limit: 8 }, ({ total }, next) => next < total),
    select: ({ pages }) => ({
      events: pages.flatMap((page) => page.messages),
      total: pages[0]?.total ?? 0,
    }),
  });
}
