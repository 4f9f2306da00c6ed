import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { operationQuery } from "@/components/data/operation-query";
import { getTable } from "@/lib/table/operations";
import type { TableView } from "@/lib/table/schemas/table";

export function useTable(session: string): UseQueryResult<TableView> {
  return useQuery(operationQuery(getTable, { room: session }));
}
