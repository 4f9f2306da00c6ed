import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { operationQuery } from "@/components/data/operation-query";
import type { MemoryView } from "@/lib/memory/memory";
import { listMemories } from "@/lib/memory/operations";

export function useRecentMemories(room: string, prefix?: string): UseQueryResult<MemoryView[]> {
  return useQuery(operationQuery(listMemories, { room, prefix, limit: 12 }));
}
