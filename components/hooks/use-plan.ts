import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { operationQuery } from "@/components/data/operation-query";
import { getPlan, type Plan } from "@/lib/modules/plan/contract";

export function usePlan(room: string): UseQueryResult<Plan> {
  return useQuery({
    ...operationQuery(getPlan, { room }),
    // A file that the Hall could not read changes unannounced.
    refetchInterval: ({ state }) => (state.data?.warnings.length ? 10_000 : 60_000),
  });
}
