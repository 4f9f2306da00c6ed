import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { operationQuery } from "@/components/data/operation-query";
import { getInvite } from "@/lib/modules/sessions/contract";
import type { OutputOf } from "@/lib/platform/operations/define";

export type Invite = OutputOf<typeof getInvite>;

export function useInvite(code: string): UseQueryResult<Invite> {
  return useQuery(operationQuery(getInvite, { code }));
}
