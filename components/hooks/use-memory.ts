import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { client, isRefusal } from "@/components/data/client";
import { getMemory, type MemoryView } from "@/lib/modules/memory/contract";

/** Null when there is no such memory. */
export function useMemory(room: string, key: string): UseQueryResult<MemoryView | null> {
  return useQuery({
    queryKey: [getMemory.name, { room, key }],
    queryFn: ({ signal }) =>
      client.call(getMemory, { room, key }, { signal }).catch((error: unknown) => {
        if (isRefusal(error, 404)) return null;
        throw error;
      }),
  });
}
