import { useInfiniteQuery, type UseInfiniteQueryResult } from "@tanstack/react-query";
import { pagedQuery } from "@/components/data/operation-query";
import { listSessions } from "@/lib/negotiation/operations";
import type { SessionSummary } from "@/lib/negotiation/schemas/session";

const PAGE_SIZE = 4;

export function useSessions(room: string): UseInfiniteQueryResult<SessionSummary[]> {
  const input = { parent_room: room, limit: PAGE_SIZE };
  return useInfiniteQuery({
    ...pagedQuery(listSessions, input, (page) => page.length === PAGE_SIZE),
    select: ({ pages }) => pages.flat(),
  });
}
