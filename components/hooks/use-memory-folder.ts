import { useInfiniteQuery, type UseInfiniteQueryResult } from "@tanstack/react-query";
import { pagedQuery } from "@/components/data/operation-query";
import { browseMemories, type MemoryTree } from "@/lib/modules/memory/contract";

export function useMemoryFolder(room: string, path: string): UseInfiniteQueryResult<MemoryTree> {
  return useInfiniteQuery({
    ...pagedQuery(browseMemories, { room, path, limit: 50 }, ({ total }, next) => next < total),
    select: ({ pages }) => ({
      path,
      folders: pages[0]?.folders ?? [],
      notes: pages.flatMap((page) => page.notes),
      total: pages[0]?.total ?? 0,
    }),
  });
}
