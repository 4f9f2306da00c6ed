import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { client, isRefusal } from "@/components/data/client";
import { listPresences, type Roster } from "@/lib/modules/presence/contract";
import { UnreachableError } from "@/lib/transports/client/client";

export function useRoster(): UseQueryResult<Roster> {
  return useQuery({
    queryKey: [listPresences.name, {}],
    queryFn: ({ signal }) => client.call(listPresences, {}, { signal }).catch(emptyIfAbsent),
    // A call that changes only an age, and a signal that lapses, are not on the stream.
    refetchInterval: 5000,
    staleTime: 0,
  });
}

function emptyIfAbsent(error: unknown): Roster {
  if (error instanceof UnreachableError || isRefusal(error, 404)) return { presences: [] };
  throw error;
}
