import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { operationQuery } from "@/components/data/operation-query";
import { getTalk, type TalkView } from "@/lib/modules/sessions/contract";

export function useTalk(session: string): UseQueryResult<TalkView> {
  return useQuery(operationQuery(getTalk, { room: session }));
}
