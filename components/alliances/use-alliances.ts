import {
  keepPreviousData,
  useInfiniteQuery,
  type UseInfiniteQueryResult,
  useQuery,
  type UseQueryResult,
} from "@tanstack/react-query";
import { useSyncExternalStore } from "react";
import { client } from "@/components/data/client";
import { pagedQuery } from "@/components/data/operation-query";
import {
  type AllianceView,
  listAlliances,
  listNodes,
  type NodeView,
  unlockPrompt,
} from "@/lib/modules/node/contract";
import {
  fetchAlliances,
  fetchPrompt,
  type Membership,
  readMembership,
  watchMembership,
} from "@/lib/transports/webmcp/tab-alliance";

const PAGE_SIZE = 24;

/** A visitor who has not logged in gets no stream, and so has to ask. */
const refetchInterval = 15_000;

export function useMembership(): Membership | null {
  return useSyncExternalStore(watchMembership, readMembership, () => null);
}

export function useAlliances(): UseQueryResult<AllianceView[]> {
  return useQuery({
    queryKey: [listAlliances.name, {}],
    queryFn: async () => (await fetchAlliances(client)).alliances,
    refetchInterval,
  });
}

export function usePrompt(membership: Membership): UseQueryResult<string> {
  return useQuery({
    queryKey: [unlockPrompt.name, membership],
    queryFn: () => fetchPrompt(client),
    gcTime: 0,
    refetchInterval,
  });
}

export function usePool(
  alliance: string,
  query: string,
): UseInfiniteQueryResult<{ nodes: NodeView[]; total: number }> {
  const input = { alliance, query, limit: PAGE_SIZE };
  return useInfiniteQuery({
    ...pagedQuery(listNodes, input, (page, nextOffset) => nextOffset < page.total),
    select: ({ pages }) => ({
      nodes: pages.flatMap((page) => page.nodes),
      total: pages[0]?.total ?? 0,
    }),
    placeholderData: keepPreviousData,
    refetchInterval,
  });
}
