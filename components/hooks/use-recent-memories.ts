import { useInfiniteQuery, type UseInfiniteQueryResult } from "@tanstack/react-query";
import { pagedQuery } from "@/components/data/operation-query";
import { listMemories, type MemoryView } from "@/lib/modules/memory/contract";

const limit = 12;

export function useRecentMemories(
  room: string,
  prefix?: string,
): UseInfiniteQueryResult<MemoryView[]> {
  return useInfiniteQuery({
    ...pagedQuery(listMemories, { room, prefix, limit }, (page) => page.length === limit),
    // A write between two pages moves the last note of one into the next.
    select: ({ pages }) => [...new Map(pages.flat().map((memory) => [memory.id, memory])).values()],
  });
}
