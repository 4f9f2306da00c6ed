import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { client, isRefusal } from "@/components/data/client";
import type { MemoryView } from "@/lib/memory/memory";
import { getMemory } from "@/lib/memory/operations";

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
