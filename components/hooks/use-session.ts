import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { operationQuery } from "@/components/data/operation-query";
import { getSession, type SessionDetail } from "@/lib/modules/sessions/contract";

export function useSession(room: string, id: string): UseQueryResult<SessionDetail> {
  return useQuery({
    ...operationQuery(getSession, { id, parent_room: room }),
    // An ended session never changes, so another's rounds need not fetch it again.
    staleTime: ({ state }) => (state.data?.outcome && !state.data.active ? "static" : 0),
  });
}
