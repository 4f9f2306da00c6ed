import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { operationQuery } from "@/components/data/operation-query";
import { getOpenApi } from "@/lib/host/contract";
import type { OpenApiDocument } from "@/lib/platform/operations/openapi";

export function useApiDescription(): UseQueryResult<OpenApiDocument> {
  return useQuery({
    ...operationQuery(getOpenApi, {}),
    select: (found) => found as OpenApiDocument,
  });
}
