import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { operationQuery } from "@/components/data/operation-query";
import { listMemories, type MemoryView } from "@/lib/modules/memory/contract";

export function useRecentMemories(room: string, prefix?: string): UseQueryResult<MemoryView[]> {
  return useQuery(operationQuery(listMemories, { room, prefix, limit: 12 }));
}
