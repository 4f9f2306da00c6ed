import { useInfiniteQuery, type UseInfiniteQueryResult } from "@tanstack/react-query";
import { pagedQuery } from "@/components/data/operation-query";
import { listSessions, type SessionSummary } from "@/lib/modules/sessions/contract";

const PAGE_SIZE = 5;

export function useSessions(room: string): UseInfiniteQueryResult<SessionSummary[]> {
  const input = { parent_room: room, limit: PAGE_SIZE };
  return useInfiniteQuery({
    ...pagedQuery(listSessions, input, (page) => page.length === PAGE_SIZE),
    // A full page holds one back, so that there is always something earlier to show.
    select: ({ pages }) =>
      pages.flat().slice(0, pages.at(-1)?.length === PAGE_SIZE ? -1 : undefined),
  });
}
