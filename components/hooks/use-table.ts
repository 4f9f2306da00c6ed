import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { operationQuery } from "@/components/data/operation-query";
import { getTable, type TableView } from "@/lib/modules/sessions/contract";

export function useTable(session: string): UseQueryResult<TableView> {
  return useQuery(operationQuery(getTable, { room: session }));
}
