import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { operationQuery } from "@/components/data/operation-query";
import { getPlan, type Plan } from "@/lib/modules/plan/contract";

export function usePlan(room: string): UseQueryResult<Plan> {
  return useQuery({
    ...operationQuery(getPlan, { room }),
    // A claim lapses unannounced.
    refetchInterval: ({ state }) => state.data?.tasks.some((task) => task.claimed_by) && 15_000,
  });
}
