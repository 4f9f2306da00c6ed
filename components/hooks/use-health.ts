import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { operationQuery } from "@/components/data/operation-query";
import { getHealth } from "@/lib/host/contract";
import type { OutputOf } from "@/lib/platform/operations/define";

export type Health = OutputOf<typeof getHealth>;

export function useHealth(): UseQueryResult<Health> {
  return useQuery({
    ...operationQuery(getHealth, {}),
    refetchInterval: ({ state }) => (state.data && isBusy(state.data) ? 1000 : 30_000),
  });
}

function isBusy({ embeddings, index_pending }: Health): boolean {
  return embeddings === "loading" || (embeddings === "ready" && index_pending > 0);
}
