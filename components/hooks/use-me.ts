import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { operationQuery } from "@/components/data/operation-query";
import { getMe, type Me } from "@/lib/modules/sessions/contract";

/** The private side of the seat whose cookie this browser holds. Without one it would be refused. */
export function useMe(session: string, hasCookie: boolean): UseQueryResult<Me> {
  return useQuery({ ...operationQuery(getMe, { room: session }), enabled: hasCookie });
}
