import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { operationQuery } from "@/components/data/operation-query";
import type { OutputOf } from "@/lib/operations/define";
import { getInvite } from "@/lib/table/operations";

export type Invite = OutputOf<typeof getInvite>;

export function useInvite(code: string): UseQueryResult<Invite> {
  return useQuery(operationQuery(getInvite, { code }));
}
