import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { operationQuery } from "@/components/data/operation-query";
import { getTalk } from "@/lib/table/operations";
import type { TalkView } from "@/lib/table/schemas/talk";

export function useTalk(session: string): UseQueryResult<TalkView> {
  return useQuery(operationQuery(getTalk, { room: session }));
}
