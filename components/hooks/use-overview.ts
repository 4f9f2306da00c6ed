import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { operationQuery } from "@/components/data/operation-query";
import { getOverview, type Overview } from "@/lib/modules/overview/contract";
import { useIsInHall } from "./use-login";
import { useOwnHandle } from "./use-own-handle";

export function useOverview(): UseQueryResult<Overview> {
  const [handle] = useOwnHandle();
  return useQuery({
    ...operationQuery(getOverview, { handle }),
    enabled: useIsInHall(),
    placeholderData: keepPreviousData,
    // Nothing is announced when an event expires, or when a room's folder is taken away.
    refetchInterval: 30_000,
  });
}
