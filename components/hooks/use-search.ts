import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { operationQuery } from "@/components/data/operation-query";
import { searchMemories } from "@/lib/modules/search/contract";
import type { OutputOf } from "@/lib/platform/operations/define";

export function useSearch(
  room: string,
  query: string,
): UseQueryResult<OutputOf<typeof searchMemories>> {
  return useQuery({
    ...operationQuery(searchMemories, { room, query, limit: 20 }),
    placeholderData: keepPreviousData,
    // An answer with a notice gets better once the model has loaded and caught up.
    refetchInterval: ({ state }) => Boolean(state.data?.notice) && 4000,
  });
}
